// A junction counts as a symbolic link. Otherwise filepath.EvalSymlinks fails on a path through one,
// and pnpm's packages and many a moved folder are junctions.
//go:debug winsymlink=0

package main
