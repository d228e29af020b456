// Package delivery tests, on the built binaries, that what the sidecar acknowledges reaches the backend, and that
// `airlock token` gets it the tokens for that.
package delivery
