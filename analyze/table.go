package analyze

import "hash/maphash"

// A table is an immutable map from names to bindings: a trie on the names'
// hashes. Forking a state copies one pointer, and joining two visits only what
// they do not share. The nil table is empty.
type table struct {
	name     string
	binding  binding
	children [4]*table
}

var tableSeed = maphash.MakeSeed()

func (t *table) get(name string) binding {
	if t == nil {
		return nil
	}
	for hash := maphash.String(tableSeed, name); t != nil; hash >>= 2 {
		if t.name == name {
			return t.binding
		}
		t = t.children[hash&3]
	}
	return nil
}

func (t *table) with(name string, b binding) *table {
	return t.insert(name, b, maphash.String(tableSeed, name))
}

func (t *table) insert(name string, b binding, hash uint64) *table {
	if t == nil {
		return &table{name: name, binding: b}
	}
	copied := *t
	if t.name == name {
		copied.binding = b
	} else {
		copied.children[hash&3] = t.children[hash&3].insert(name, b, hash>>2)
	}
	return &copied
}

// differences visits, perhaps twice, each name whose binding may differ in t and u.
func (t *table) differences(u *table, visit func(name string)) {
	if t == u {
		return
	}
	var left, right [4]*table
	if t != nil {
		left = t.children
		visit(t.name)
	}
	if u != nil {
		right = u.children
		if t == nil || u.name != t.name {
			visit(u.name)
		}
	}
	for i := range left {
		left[i].differences(right[i], visit)
	}
}
