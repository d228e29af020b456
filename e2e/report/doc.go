// Package report tests `airlock report` on the built binaries, its page in Chromium, and the Grafana dashboard's
// queries in Prometheus.
package report
