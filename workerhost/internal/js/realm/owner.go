package realm

// ownerTracker carries the owner across promise reactions, so that work started
// by a call still belongs to it after an await.
type ownerTracker struct {
	current, interrupted any
	resumed              func(owner any)
	reactions, handovers int64
}

func (t *ownerTracker) Grab() any { return t.current }
func (t *ownerTracker) Exited()   { t.current = t.interrupted }

func (t *ownerTracker) Resumed(owner any) {
	t.current, t.interrupted = owner, t.current
	t.reactions++
	if t.resumed != nil {
		t.resumed(owner)
	}
}

// Owner returns whoever the running code works for, or nil.
func (r *Realm) Owner() any { return r.owners.current }

// SetOwner names whoever the code that runs next works for. Its timers and promise reactions inherit the owner.
func (r *Realm) SetOwner(owner any) {
	r.owners.current = owner
	r.owners.handovers++
}

// Handovers counts the calls of SetOwner, so it differs in each task.
func (r *Realm) Handovers() int64 { return r.owners.handovers }

// Reactions counts the promise reactions that have run.
func (r *Realm) Reactions() int64 { return r.owners.reactions }
