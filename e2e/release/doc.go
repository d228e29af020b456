// Package release tests what is shipped, as built from clones of the last commit. `make check-release` runs it.
package release
