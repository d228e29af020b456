// Package run tests `airlock run`, the GitHub Action and the GitLab CI example.
package run
