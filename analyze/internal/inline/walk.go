package inline

import (
	"cmp"
	"path"
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/internal/places"
)

// visit reports whether one more directory may be walked, and adds the steps that it may take.
func (p *process) visit() bool {
	const mostDirs, mostPaths, stepsPerDir, deepest = 2000, 20_000, 4000, 2 * maxDepth
	if p.visited == mostDirs || p.walkedPaths > mostPaths || p.depth > deepest {
		return false
	}
	p.visited++
	p.spare += stepsPerDir
	p.work.Limit += stepsPerDir
	return true
}

// A walker follows code that goes through a tree, for one directory at a time.
type walker struct {
	*process
	step     func(args []value) value // follows the code once, which may call descend
	guessing bool                     // step is running for paths that are not known
}

// descend steps into the paths in args[at]: into each directory, and into all the files at once.
// The arguments that are in step with the paths go along.
func (w *walker) descend(args []value, at int) value {
	paths := args[at]
	w.walkedPaths += len(paths.strings())
	with := func(change func(value) value) []value {
		changed, loop := slices.Clone(args), w.newLoop()
		for i, v := range args {
			if i == at || inStep(v, paths) {
				changed[i] = change(v)
				changed[i].loop = loop
			}
		}
		return changed
	}
	results := []value{listing(value{kind: textKind, texts: []string{}})}
	var files []int
	var left []string
	for i, name := range paths.strings() {
		switch {
		case hasHole(name):
			left = append(left, effect.KnownPrefix(name))
		case w.IsDir(name) == truth.No:
			files = append(files, i)
		case w.visit():
			was := w.dependency
			if paths.listed && places.IsDependency(path.Base(name)) {
				w.dependency = path.Clean(name) + "/"
			}
			results = append(results, w.step(with(func(v value) value {
				v.listed = false
				return v.pick(i)
			})))
			w.dependency = was
		default:
			left = append(left, name)
		}
	}
	if files != nil && w.visit() {
		results = append(results, w.step(with(func(v value) value { return v.pick(files...) })))
	} else if files != nil {
		left = append(left, paths.pick(files...).texts...)
	}
	if left != nil && !w.guessing {
		if dir := commonDir(left); left[0] != "" {
			w.handOver(textValue(cmp.Or(dir, ".")).at(paths.span), MayChangeTree)
		}
		w.guessing = true
		results = append(results, w.step(with(func(v value) value {
			v.texts = []string{effect.KnownPrefix(commonDir(v.strings())) + effect.Unknown}
			return v
		})))
		w.guessing = false
	}
	return w.either(results...)
}

// recurse follows a call of a function from within itself. Given paths from a listing,
// it walks a tree. Any other such call is followed one level down.
func (p *process) recurse(f *function, args []value) value {
	at := slices.IndexFunc(args, func(v value) bool { return v.isText() && v.listed && v.texts != nil })
	if at >= 0 && !p.testing {
		if f.walker == nil {
			f.walker = &walker{process: p, step: func(args []value) value { return p.follow(f, args) }}
		}
		return f.walker.descend(args, at)
	}
	if len(args) > 0 {
		p.handOver(args[0], MayChangeTree)
	}
	if f.running > 1 || p.testing {
		return value{}
	}
	return p.follow(f, args)
}

// workList follows the body of a while loop that takes paths off a list and puts more on,
// if the test is of such a list.
func (p *process) workList(test cursor) {
	body, list := p.cursor, p.vars[test.text()].now()
	if test.kind() == parenToken {
		list = p.vars[test.textAt(test.pos+1)].now()
	}
	if !body.kind().opens() || len(list.items) == 0 || !list.items[0].isText() {
		return
	}
	if inside := p.body(); !inside.mentions("pop", "shift", "popleft") || !inside.mentions("push", "unshift", "append", "extend", "+=") {
		return
	}
	w := &walker{process: p}
	next := func(items []value) {
		for _, item := range items {
			w.descend([]value{item}, 0)
		}
	}
	w.step = func(args []value) value {
		list.become(listValue(args...))
		p.within(body, p.block)
		next(list.now().items[1:])
		return nothing
	}
	next(list.items)
	p.inside()
}

// walkLoop follows the block at the cursor for each directory, if the list is a call of os.walk.
func (p *process) walkLoop(targets, list cursor) (found bool) {
	module, method, args := lastCall(list)
	if method != "walk" || module.text() != "os" || p.kind() != blockToken {
		return false
	}
	c := call{process: p, args: p.items(args).items, span: p.spanFrom(list.pos)}
	order, isOrdered := c.given(1, "topdown")
	prunes := !isOrdered || order.isTrue()
	_, _, second := targets.cut(",")
	body, toEnter := p.cursor, second.text()+"[:]"
	w := &walker{process: p}
	w.step = func(args []value) value {
		root, outer := args[0], len(p.replaced)
		entries := p.below(root, textValue("*")).items[0]
		p.walkedPaths += len(entries.texts)
		only := func(other truth.Value) value {
			v := asText(entries)
			v.texts = slices.DeleteFunc(slices.Clone(v.texts), func(s string) bool { return p.IsDir(s) == other })
			return listing(p.each(v, path.Base))
		}
		dirs := only(truth.No)
		p.bind(targets, listValue(root, dirs, only(truth.Yes)))
		p.set(toEnter, dirs)
		p.within(body, func() { p.statementsIn(p.inside()) })
		if kept := p.vars[toEnter]; prunes && !slices.ContainsFunc(p.element(kept).strings(), hasHole) {
			dirs = kept
		}
		p.merge(outer)
		next := p.combine(root, p.element(dirs), joinPath).at(root.span)
		if !c.hasOption("followlinks") {
			next.texts = slices.DeleteFunc(next.texts, func(s string) bool { return !hasHole(s) && p.IsDir(s) != truth.Yes })
		}
		w.descend([]value{next}, 0)
		return nothing
	}
	w.descend([]value{asText(c.directory())}, 0)
	p.inside()
	return true
}
