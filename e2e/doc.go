// Package e2e tests the built binaries. Tests that need real agents or other programs have the e2e build tag.
package e2e
