// Package setup tests `airlock setup` and `airlock doctor`: on files, with a stand-in service manager, and with the
// real agents.
package setup
