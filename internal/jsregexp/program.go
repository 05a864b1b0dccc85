// Package jsregexp matches ECMAScript regular expressions, by the language's own
// backtracking rules. RE2 and regexp2 differ from them in captures, empty rounds
// of a loop, case and classes, and both need a copy of the text for each match.
package jsregexp

// Name is a named group.
type Name struct {
	Name string
	// Groups has more than one number where alternatives share the name.
	Groups []int
}

// Program is a compiled pattern. It is immutable.
type Program struct {
	// Groups counts the capturing groups, with the whole match as group 0.
	Groups int
	Names  []Name

	code       []instruction
	registers  int // two for each group, then those of loops
	codePoints bool
	start      opening
	anchored   bool
	// leadingRun is the x* or x+ that the pattern starts with. Where a match
	// fails at the start of such a run, it fails all through the run.
	leadingRun *instruction
}

type opcode uint8

const (
	opUnit          opcode = iota // the code unit x
	opSet                         // one member of set
	opRun                         // from x to y members of set, as many as can be
	opLazyRun                     // the same, as few as can be
	opTry                         // go on, or else at x; with a guard, go to x at once unless the next character is in quick
	opTryLater                    // go to x, or else on
	opJump                        // to x
	opSave                        // the position, in register x
	opClear                       // registers x up to y
	opZero                        // register x
	opLoop                        // on for another round or out to x, by counter y, and the bounds in the opBounds after it
	opBounds                      // holds x and y for opLoop
	opCount                       // add one to register x, and go to y
	opProgress                    // fail where register x is the position, unless the opLoop at y still needs rounds
	opLook                        // match up to the next opAccept without moving, and go to x
	opBackreference               // the text of group x
	opTextStart
	opTextEnd
	opLineStart
	opLineEnd
	opBoundary
	opFoldedBoundary
	opAccept
)

type instruction struct {
	op       opcode
	backward bool
	// flag is possessive for opRun, guarded for opTry, lazy for opLoop, negated for opLook, and any case for opBackreference.
	flag  bool
	x, y  int32
	quick sketch
	set   charset
}
