// Package fleet tests config/gateway.yaml and deploy/kubernetes on the built binaries.
package fleet
