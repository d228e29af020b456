//go:generate mdatagen metadata.yaml

// Package plugineventsreceiver takes coding agents' hooks, answers them with the firewall's verdict, and turns them
// into logs, traces and metrics that hold no content.
package plugineventsreceiver
