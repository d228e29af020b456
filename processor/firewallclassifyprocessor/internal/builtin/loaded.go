package builtin

import "github.com/airlock-otel/airlock/internal/event"

func (c Classifier) scanChanges(*Result, *event.Event, []event.FileChange) {}
