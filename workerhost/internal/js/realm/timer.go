package realm

import (
	"container/heap"
	"slices"
	"time"
)

// Timer is work that waits for its time.
type Timer struct {
	due   time.Time
	order uint64
	index int // in the queue, or -1
	owner any
	run   func() error
}

// Owner returns the owner of the code that set the timer.
func (t *Timer) Owner() any { return t.owner }

// Due returns when the timer may run.
func (t *Timer) Due() time.Time { return t.due }

// After schedules run as a task of its own. Timers run by due time, and then in
// the order that they were set. An error from run goes to Uncaught.
func (r *Realm) After(delay time.Duration, run func() error) *Timer {
	if r.Waits != nil {
		r.Waits()
	}
	r.timers.made++
	timer := &Timer{due: time.Now().Add(delay), order: r.timers.made, owner: r.Owner(), run: run}
	heap.Push(&r.timers, timer)
	return timer
}

// Cancel drops a timer. It is safe on one that ran or was cancelled.
func (r *Realm) Cancel(timer *Timer) {
	if timer.index >= 0 {
		heap.Remove(&r.timers, timer.index)
	}
}

// HasTimer reports whether a timer that an owner's code has set still waits.
func (r *Realm) HasTimer(owner any) bool {
	return slices.ContainsFunc(r.timers.waiting, func(timer *Timer) bool { return timer.owner == owner })
}

// NextTimer returns the timer that runs next, or nil.
func (r *Realm) NextTimer() *Timer {
	if len(r.timers.waiting) == 0 {
		return nil
	}
	return r.timers.waiting[0]
}

// Fire runs a timer now, and the promise reactions that follow from it.
func (r *Realm) Fire(timer *Timer) {
	r.Cancel(timer)
	r.SetOwner(timer.owner)
	if err := timer.run(); err != nil {
		r.Uncaught(r.Owner(), err)
	}
	r.SetOwner(nil)
}

// timerQueue is a container/heap.
type timerQueue struct {
	waiting []*Timer
	made    uint64
}

func (q *timerQueue) Len() int { return len(q.waiting) }

func (q *timerQueue) Less(i, j int) bool {
	a, b := q.waiting[i], q.waiting[j]
	return a.due.Before(b.due) || a.due.Equal(b.due) && a.order < b.order
}

func (q *timerQueue) Swap(i, j int) {
	q.waiting[i], q.waiting[j] = q.waiting[j], q.waiting[i]
	q.waiting[i].index, q.waiting[j].index = i, j
}

func (q *timerQueue) Push(x any) {
	timer := x.(*Timer)
	timer.index = len(q.waiting)
	q.waiting = append(q.waiting, timer)
}

func (q *timerQueue) Pop() any {
	last := len(q.waiting) - 1
	timer := q.waiting[last]
	q.waiting[last], q.waiting, timer.index = nil, q.waiting[:last], -1
	return timer
}
