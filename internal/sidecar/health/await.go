package health

import (
	"context"
	"time"
)

const firstPoll, slowestPoll = 5 * time.Millisecond, 100 * time.Millisecond

// Await reads snapshots until done accepts one, and returns that.
func Await(ctx context.Context, address string, done func(Snapshot) bool) (Snapshot, error) {
	for pause := firstPoll; ; pause = min(pause*5/4, slowestPoll) {
		snapshot, err := Read(ctx, address)
		if err != nil || done(snapshot) {
			return snapshot, err
		}
		time.Sleep(pause)
	}
}

// AwaitDelivery waits until the export queues have been empty, or giveUp says so. It returns the last snapshot.
func AwaitDelivery(ctx context.Context, address string, giveUp func(Snapshot) bool) (Snapshot, error) {
	snapshot, err := Await(ctx, address, func(now Snapshot) bool { return now.Queued == 0 || giveUp(now) })
	if err != nil || snapshot.Queued > 0 {
		return snapshot, err
	}
	// A page is not gathered in one instant, so its counts may lack the batch that emptied the queue.
	later, err := Read(ctx, address)
	snapshot.Sent, snapshot.Refused = max(snapshot.Sent, later.Sent), max(snapshot.Refused, later.Refused)
	return snapshot, err
}
