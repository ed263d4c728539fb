package paths

import (
	"errors"
	"io/fs"
	"math"
	"slices"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/sys"
)

// The reasons, beside the system's own, for which a file is not read.
var (
	ErrRefused  = errors.New("the file is protected, or is not a regular file")
	ErrTooLarge = errors.New("the file is too large")
)

// ReadFile returns each text that the regular file may hold, newest first.
// The error matches fs.ErrNotExist, ErrRefused or ErrTooLarge where they apply.
// If only some of the texts cannot be had, the others are returned with it.
func (v View) ReadFile(path string, limit int) ([]string, error) {
	texts, err := v.read(path, min(limit, math.MaxInt-1)+1)
	if fit := slices.DeleteFunc(texts, func(text string) bool { return len(text) > limit }); len(fit) < len(texts) {
		return fit, ErrTooLarge
	}
	return texts, err
}

// Head returns up to n bytes from the start of the file's newest text.
func (v View) Head(path string, n int) (string, error) {
	texts, err := v.read(path, n)
	if len(texts) == 0 {
		return "", err
	}
	return texts[0], nil
}

// read returns the first limit bytes of each text.
func (v View) read(path string, limit int) (texts []string, err error) {
	v = v.attached()
	r := reader{disk: v.disk, limit: limit}
	for _, t := range v.Resolve(path, true) {
		if slices.ContainsFunc(t.Aliases, r.disk.refuses) {
			err = ErrRefused
			continue
		}
		if t.Kind == Missing && !r.disk.refuses(t.Path) {
			continue
		}
		for _, d := range slices.Backward(r.drafts(source{v, t.Path})) {
			if d.err != nil {
				err = d.err
			} else if d.exists && !slices.Contains(texts, string(d.text)) {
				texts = append(texts, string(d.text))
			}
		}
	}
	if texts == nil && err == nil {
		err = fs.ErrNotExist
	}
	return texts, err
}

// A reader works out the texts of a file by replaying the changes to it.
type reader struct {
	disk   *Disk
	limit  int
	copied map[source][]draft
}

// A draft is one state of a file.
type draft struct {
	text   []byte
	exists bool
	err    error
	last   *change // what brought it to this state
}

// drafts returns each state that the file may be in, oldest first.
func (r *reader) drafts(s source) []draft {
	if r.disk.refuses(s.path) || s.kindAt(s.path)&(File|Missing) == 0 {
		return []draft{{err: ErrRefused}}
	}
	changes, fromDisk := s.edits()
	var drafts []draft
	if fromDisk {
		drafts = append(drafts, r.onDisk(s.path))
	}
	var previous *change
	for _, c := range slices.Backward(changes) {
		switch c.op {
		case opAppend:
			drafts = r.extend(drafts, s.View, c, previous)
		case opWrite:
			drafts = addDraft(drafts, draft{text: r.appended(nil, c.arg), exists: true, last: c})
		case opCopy, opHardlink:
			for _, d := range r.copy(c.source(s.path)) {
				d.text, d.last = slices.Clip(d.text), c
				drafts = addDraft(drafts, d)
			}
		default:
			drafts = addDraft(drafts, draft{last: c})
		}
		previous = c
		if len(drafts) > maxStates {
			r.disk.fail(errTooManyStates)
			break
		}
	}
	return drafts
}

// edits returns the changes that bear on the file's text, newest first, and
// whether its text on the disk still does.
func (s source) edits() (changes []*change, fromDisk bool) {
	if !s.HasChanges() {
		return nil, true
	}
	changes = s.replacements(s.path)
	since := 0
	if n := len(changes); n > 0 && s.erases(changes[n-1], s.path) {
		since = changes[n-1].time
	}
	if h := s.history(s.path); h != nil && s.disk.Spend(len(h.writes)/16) {
		for _, c := range slices.Backward(s.between(h.writes, since)) {
			changes = append(changes, c)
			if c.op == opWrite && s.surely(c) {
				since = c.time
				break
			}
		}
	}
	changes = slices.DeleteFunc(changes, func(c *change) bool { return c.time < since })
	slices.SortFunc(changes, newestFirst)
	return changes, since == 0
}

func (r *reader) onDisk(path string) draft {
	if r.disk.node(path).kind&File == 0 {
		return draft{}
	}
	text, err := r.disk.moment().readStart(path, r.limit)
	if errors.Is(err, sys.ErrNotRegular) {
		err = ErrRefused
	}
	return draft{text: text, exists: true, err: err}
}

func (r *reader) copy(s source) []draft {
	drafts, ok := r.copied[s]
	if !ok && len(s.path) < pathname.Max {
		drafts = r.drafts(s)
		put(&r.copied, s, drafts)
	}
	return drafts
}

// maxForks bounds the texts that come of appends which may not have happened.
// Past it they are taken to have happened, so that no text is overlooked.
const maxForks = 8

// extend applies an append to the drafts.
func (r *reader) extend(drafts []draft, v View, c, previous *change) []draft {
	// One that carries on a branch goes only with that branch's text, and takes
	// its place: half of a script is of no interest beside the whole.
	carriesOn := previous != nil && !v.surely(previous) && c.before.surely(previous)
	fork := !v.surely(c) && !carriesOn && len(drafts) < maxForks
	for i, d := range drafts {
		if carriesOn && d.last != previous {
			continue
		}
		if fork {
			d.text, i, drafts = slices.Clip(d.text), len(drafts), append(drafts, draft{})
		}
		drafts[i] = draft{r.appended(d.text, c.arg), true, d.err, c}
	}
	return drafts
}

func (r *reader) appended(text []byte, more string) []byte {
	return append(text, more[:min(len(more), r.limit-len(text))]...)
}

// addDraft makes d the newest draft, in place of any that is the same.
func addDraft(drafts []draft, d draft) []draft {
	return append(slices.DeleteFunc(drafts, func(old draft) bool {
		return old.exists == d.exists && errors.Is(old.err, d.err) && string(old.text) == string(d.text)
	}), d)
}
