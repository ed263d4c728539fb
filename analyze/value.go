package analyze

import (
	"slices"
	"strconv"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A value is one thing that a name may hold. The zero value is whatever the
// environment has under that name.
type value struct {
	shape shape
	attrs attr
	items []string // a scalar has one
	keys  []string // nil unless the array is sparse or associative
	used  *int     // how much of items' capacity any value uses

	reveals       []string            // the variables from outside that its text reveals
	revealsByText map[string][]string // the same for each argument, by its text
	from          []effect.Word       // its assignment, or the arguments that it holds
	function      *function
}

type shape uint8

const (
	inherited shape = iota
	unset
	scalar
	indexed
	associative
)

type attr uint8

const (
	exported  attr = 1 << iota
	reference      // declare -n
	integer
	lowercase
	uppercase
	guessed // it may not be what the shell has, so it decides no branch
)

func text(s string) value { return value{shape: scalar, items: []string{s}} }

func array(items []string) value { return value{shape: indexed, items: items} }

// isAlike reports whether two values are the same, but that only one may be a guess.
func (v *value) isAlike(w value) bool {
	return v.shape == w.shape && v.attrs|guessed == w.attrs|guessed && v.function == w.function &&
		slices.Equal(v.items, w.items) && slices.Equal(v.keys, w.keys)
}

func (v value) isArray() bool { return v.shape >= indexed }

func (v value) size() (n int) {
	if v.isArray() {
		return len(v.items)
	}
	return len(v.first())
}

// first returns what $name expands to.
func (v value) first() string {
	if v.shape == scalar && len(v.items) > 0 {
		return v.items[0]
	}
	s, _ := v.at("0")
	return s
}

func (v value) key(i int) string {
	if v.keys == nil {
		return strconv.Itoa(i)
	}
	return v.keys[i]
}

func (v value) index(key string) int {
	if v.keys != nil || v.shape == associative {
		return slices.Index(v.keys, key)
	}
	if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(v.items) {
		return i
	}
	return -1
}

func (v value) at(key string) (string, bool) {
	if i := v.index(key); i >= 0 {
		return v.items[i], true
	}
	return "", false
}

// nextKey returns the index after the last one of an indexed array.
func (v value) nextKey() int {
	if len(v.keys) == 0 {
		return len(v.items)
	}
	last, _ := strconv.Atoi(v.keys[len(v.keys)-1])
	return last + 1
}

// put returns the array with one element set.
func (v value) put(key, item string) value {
	v.shape = max(v.shape, indexed)
	if i := v.index(key); i >= 0 && effect.IsKnown(key) {
		v.items, v.used = slices.Clone(v.items), nil
		v.items[i] = item
		return v
	}
	if v.shape == associative || v.keys != nil || key != strconv.Itoa(len(v.items)) {
		v.keys = append(v.allKeys(), key)
	}
	// Values share a backing array, and only the longest may grow in place.
	if v.used == nil || *v.used != len(v.items) {
		v.items, v.used = slices.Clip(v.items), new(int)
	}
	v.items = append(v.items, item)
	*v.used = len(v.items)
	return v
}

// without returns the array with one element removed.
func (v value) without(key string) value {
	if i := v.index(key); i >= 0 {
		v.shape, v.keys = max(v.shape, indexed), slices.Delete(v.allKeys(), i, i+1)
		v.items, v.used = slices.Delete(slices.Clone(v.items), i, i+1), nil
	}
	return v
}

func (v value) allKeys() []string {
	keys := make([]string, len(v.items), len(v.items)+1)
	for i := range keys {
		keys[i] = v.key(i)
	}
	return keys
}

// extends reports whether v is the list w with more words or elements after it.
func (v *value) extends(w *value) bool {
	if v.shape != w.shape || len(v.items) == 0 {
		return false
	}
	if v.isArray() {
		return len(v.items) > len(w.items) && slices.Equal(v.items[:len(w.items)], w.items)
	}
	long, short := v.items[0], w.items[0]
	return len(long) > len(short) && (ascii.IsSpace(long[len(short)]) || ascii.IsSpace(long[len(long)-1])) && long[:len(short)] == short
}

// widened returns a value of the same kind with unknown text.
func (v value) widened() value {
	if v.function != nil {
		return v
	}
	return value{shape: max(v.shape, scalar), attrs: v.attrs | guessed, items: []string{effect.Unknown}, reveals: v.reveals}
}
