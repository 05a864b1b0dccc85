// Package filetime gives the time at which a file last changed. Unlike the time of modification,
// unzip, rsync and Explorer cannot set it back.
package filetime
