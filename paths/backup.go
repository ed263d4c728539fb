package paths

import (
	"slices"

	"github.com/bulkhead/bulkhead/internal/pathname"
)

// BackUp returns the view after every file of the tree was copied to the resolved
// path, or packed into an archive there. [View.Loss] leaves out such a file, as
// long as the call leaves its copy alone.
func (v View) BackUp(t *Tree, to string) View {
	after := v.record(opBackUp, t.Root, to)
	if after != v {
		after.sure.tree = t
		put(&after.disk.backups, t.Root, append(after.disk.backups[t.Root], after.sure))
	}
	return after
}

// backupsOf returns the backups, from any view, that took the file.
func (d *Disk) backupsOf(file string) (backups []*change) {
	for dir := range pathname.Upward(file) {
		for _, b := range d.backups[dir] {
			if d.Spend(lookupSteps) && b.before.selects(b.tree, file) {
				backups = append(backups, b)
			}
		}
	}
	return backups
}

// copyOf returns where the backup b has put a file. An archive counts as a directory.
func (b *change) copyOf(file string) string {
	return pathname.Join(b.arg, pathname.Below(file, b.path))
}

// isBackedUp reports whether the file would live on in a copy, were the doomed tree lost.
func (v View) isBackedUp(file string, doomed *Tree) bool {
	return v.disk.backups != nil && slices.ContainsFunc(v.disk.backupsOf(file), func(b *change) bool {
		isOtherFile := slices.ContainsFunc(v.replacements(file), func(c *change) bool { return c.time > b.time })
		return v.surely(b) && !isOtherFile && !v.selects(doomed, b.arg) && !v.selects(doomed, b.copyOf(file)) && v.disk.lasts(b.copyOf(file), b.time)
	})
}

// lasts reports whether the bytes that a file has at the given time outlive the
// call: no branch of it touches the file afterwards, or one copies it on first.
func (d *Disk) lasts(file string, since int) bool {
	end := View{disk: d, time: len(d.log)}
	lostAt := end.time + 1
	for path := range pathname.Upward(file) {
		if h := end.history(path); h != nil {
			for _, c := range slices.Concat(end.between(h.writes, since), end.between(h.replaces, since)) {
				if d.Spend(1) && c.op == opCopy && kindOf(c.source(file).copied()) == Missing {
					continue // it only adds other files to the directory
				}
				lostAt = min(lostAt, c.time)
			}
		}
	}
	return lostAt > end.time || slices.ContainsFunc(d.backupsOf(file), func(b *change) bool {
		return since < b.time && b.time < lostAt && d.lasts(b.copyOf(file), b.time)
	})
}
