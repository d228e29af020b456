// Package soak keeps the built sidecar under mixed load while one thing after another goes wrong around it.
// `make soak` runs it for ten minutes, and `make e2e` for half a minute.
package soak
