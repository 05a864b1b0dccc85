// Package sandbox takes files, sockets and child processes away from the process that calls it.
package sandbox
