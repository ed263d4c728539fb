package undo

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bulkhead/bulkhead/paths"
)

// A world is a store with a clock of its own, and a project.
type world struct {
	*testing.T
	*Store
	project string
	clock   time.Time
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, Store: In(t.TempDir() + "/undo"), project: paths.Real(t.TempDir()), clock: time.Now()}
	w.now = func() time.Time { return w.clock }
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// sh runs a script in the project.
func (w *world) sh(script string) {
	w.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir = w.project
	if out, err := shell.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (w *world) put(name, text string) {
	w.Helper()
	w.must(os.WriteFile(filepath.Join(w.project, name), []byte(text), 0o644))
}

func (w *world) try(names ...string) []Miss {
	var sources []Source
	for _, name := range names {
		sources = append(sources, Source{Path: filepath.Join(w.project, name)})
	}
	return w.Keep(Call{Agent: "test", Project: w.project, Text: strings.Join(names, " ")}, sources)
}

func (w *world) save(names ...string) {
	w.Helper()
	if missed := w.try(names...); len(missed) > 0 {
		w.Fatalf("not kept: %v", missed)
	}
}

func (w *world) undo(word string) Restoration {
	w.Helper()
	e, err := w.Latest(Choose(word, w.project, w.project))
	w.must(err)
	return w.Restore(&e, "test", w.project)
}

// tree describes every file of the project.
func (w *world) tree() map[string]string {
	tree := make(map[string]string)
	w.must(filepath.Walk(w.project, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == w.project {
			return err
		}
		text, err := os.Readlink(path)
		if err != nil {
			data, _ := os.ReadFile(path) // a directory has none
			text = string(data)
		}
		tree[Name(path, w.project)] = fmt.Sprint(info.Mode(), " ", text)
		return nil
	}))
	return tree
}

func (w *world) wantTree(want map[string]string) {
	w.Helper()
	if diff := cmp.Diff(want, w.tree()); diff != "" {
		w.Errorf("the project differs (-want +got):\n%s", diff)
	}
}

// listed returns the text of each call in the history, newest first.
func (w *world) listed() (texts []string) {
	for e, err := range w.History(Choice{}) {
		w.must(err)
		texts = append(texts, e.Text)
	}
	return texts
}

// onDisk returns the room that the batches take, and how many copies they hold.
func (w *world) onDisk() (room int64, copies int) {
	found, err := filepath.Glob(w.path("2*", "*"))
	w.must(err)
	for _, path := range found {
		info, err := os.Stat(path)
		w.must(err)
		room += Room(info.Size())
		if info.Name() != journalFile {
			copies++
		}
	}
	batches, err := w.batches()
	w.must(err)
	return room + int64(len(batches))*blockSize, copies
}

func (w *world) wantTrueLedger() {
	w.Helper()
	l, err := w.lock(time.Now())
	w.must(err)
	defer l.unlock()
	if room, _ := w.onDisk(); l.size != room {
		w.Errorf("the ledger counts %d bytes, and the store takes %d", l.size, room)
	}
}

func TestUndoRestoresTheTree(t *testing.T) {
	for _, tt := range []struct{ name, before, call string }{
		{"delete", "echo a >a; : >empty", "rm a empty"},
		{"edit and mode", "echo a >a; chmod 4751 a", "echo b >a; chmod 600 a"},
		{"read-only file", "echo a >a; chmod 400 a", "rm -f a; echo b >a; chmod 400 a"},
		{"link", "ln -s nowhere a; echo b >b", "ln -sf b a"},
		{"file replaced by a link", "echo a >a; echo b >b", "ln -sf b a"},
		{"file replaced by a hard link", "echo a >a; echo b >b", "ln -f b a"},
		{"tree", "mkdir -p d/e/empty; echo a >d/e/a; chmod 700 d", "rm -r d"},
		{"awkward names", `for n in "$(printf 'a\nb')" '%41 ?#' -rf '*' 'é"\'; do echo "$n" >"./$n"; ln -s -- "$n" "./$n.link"; done`, "rm ./*"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := newWorld(t)
			w.sh(tt.before)
			before := w.tree()
			w.save(slices.Collect(maps.Keys(before))...)
			w.sh(tt.call)
			if r := w.undo(""); len(r.Missed)+len(r.Renamed) > 0 {
				t.Errorf("got %+v", r)
			}
			w.wantTree(before)
		})
	}
}

func TestUndoReachesEveryNameOfAFile(t *testing.T) {
	w := newWorld(t)
	w.sh("echo a >a; ln a b")
	before := w.tree()
	w.save("a")
	w.put("a", "lost")
	w.undo("")
	w.wantTree(before)
}

func TestUndoByRootKeepsTheOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	w := newWorld(t)
	w.sh("mkdir d; echo a >d/a; ln -s a d/b; chown -Rh 1234:1235 d")
	w.save("d", "d/a", "d/b")
	w.sh("rm -r d")
	w.undo("")
	w.sh(`[ $(find d -user 1234 -group 1235 | wc -l) = 3 ]`)
}

func TestUndoCanBeUndone(t *testing.T) {
	w := newWorld(t)
	w.put("a", "one")
	first := w.tree()
	w.save("a")
	w.put("a", "two")
	second := w.tree()
	for _, want := range []map[string]string{first, second, first} {
		w.undo("")
		w.wantTree(want)
	}
}

func TestUndoMovesAsideWhatItCannotReplace(t *testing.T) {
	w := newWorld(t)
	w.sh("mkdir d l elsewhere; echo a >a; echo b >d/b; echo c >l/c; echo big >big; echo taken >a.before-undo")
	w.save("a", "d/b", "l/c", "big")
	w.sh("rm -r a d l; mkdir a; echo new >a/new; echo file >d; ln -s elsewhere l; head -c 20000 /dev/zero >big")
	w.maxCall = blockSize
	if r := w.undo(""); len(r.Missed) > 0 || len(r.Renamed) != 4 {
		t.Errorf("got %+v", r)
	}
	w.sh(`[ "$(cat a d/b l/c big a.before-undo a.before-undo-2/new d.before-undo | xargs)" = 'a b c big taken new file' ]
		[ -L l.before-undo ]; [ ! -e elsewhere/c ]; [ $(wc -c <big.before-undo) = 20000 ]`)
}

func TestCallsThatChangedNothingArePassedOver(t *testing.T) {
	w := newWorld(t)
	w.sh("echo a >a; echo b >b; echo c >c")
	before := w.tree()
	w.save("a", "c") // refused
	w.save("a")
	w.put("a", "edited")
	w.save("b") // refused
	w.save("a", "b")
	if got := w.listed(); !slices.Equal(got, []string{"a"}) {
		t.Errorf("listed %q", got)
	}
	w.undo("")
	w.wantTree(before)
}

func TestChoices(t *testing.T) {
	w := newWorld(t)
	w.sh("mkdir d; echo 1 >d/a; echo 1 >b; ln -s b link")
	for _, next := range []string{"2", "3"} {
		w.save("d/a", "b")
		w.sh("echo " + next + " | tee d/a b")
	}
	for _, step := range [][2]string{{"d", "2 3"}, {"link", "2 2"}, {"1", "1 1"}} {
		w.undo(step[0])
		w.sh(`[ "$(cat d/a b | xargs)" = '` + step[1] + `' ]`)
	}
	for _, word := range []string{"99", "other"} {
		if _, err := w.Latest(Choose(word, w.project, w.project)); err == nil {
			t.Errorf("%s: no error", word)
		}
	}
	for project, want := range map[string]int{w.project + "/d": 1, w.project + "/other": 0, filepath.Dir(w.project): 0} {
		if e, _ := w.Latest(Choice{Project: project}); len(e.Changes) != want {
			t.Errorf("in %s: got %+v", project, e.Changes)
		}
	}
}

func TestCopiesArePrivateAndByContent(t *testing.T) {
	w := newWorld(t)
	w.sh("head -c 300000 /dev/urandom >big; cp big twin; echo a >a; mkfifo pipe")
	for range 3 {
		w.save("big", "twin", "a", "missing", "pipe")
		w.clock = w.clock.Add(batchSpan)
	}
	if _, copies := w.onDisk(); copies != 2 {
		t.Errorf("%d copies of two contents", copies)
	}
	w.must(filepath.Walk(filepath.Dir(w.dir), func(path string, info fs.FileInfo, err error) error {
		if err == nil && (info.Mode().Perm()&0o077 != 0 || !info.IsDir() && info.Sys().(*syscall.Stat_t).Nlink != 1) {
			t.Errorf("%s is open to others, or has two names", path)
		}
		return err
	}))
	w.wantTrueLedger()
}

func TestOldestGoFirst(t *testing.T) {
	w := newWorld(t)
	w.maxSize = 256 * blockSize
	const calls = 400
	for i := range calls {
		w.put("a", fmt.Sprint(i))
		w.save("a")
		w.clock = w.clock.Add(time.Second)
	}
	w.put("a", "last")
	w.wantTrueLedger()
	if room, _ := w.onDisk(); room > w.maxSize || room < w.maxSize*9/10 {
		t.Errorf("the store takes %d of %d bytes", room, w.maxSize)
	}
	next := calls
	for e := range w.History(Choice{}) {
		var text bytes.Buffer
		w.must(w.copyTo(&text, &e.Changes[0].Before))
		next--
		if text.String() != fmt.Sprint(next) {
			t.Fatalf("got copy %s, want %d", &text, next)
		}
	}
	if next > calls-150 {
		t.Errorf("only %d calls are left", calls-next)
	}
}

func TestExpiry(t *testing.T) {
	w := newWorld(t)
	var names []string
	for i := range 5 * trimStep {
		names = append(names, fmt.Sprint("old", i))
		w.put(names[i], names[i])
	}
	w.save(names...)
	w.sh("rm old*; echo a >a")
	w.clock = w.clock.Add(MaxAge - time.Minute)
	if len(w.listed()) != 1 {
		t.Error("a call expired early")
	}
	w.clock = w.clock.Add(batchSpan + time.Hour)
	if got := w.listed(); len(got) > 0 {
		t.Errorf("still listed: %q", got)
	}
	w.save("a")
	if _, copies := w.onDisk(); copies < 4*trimStep || copies >= 5*trimStep {
		t.Errorf("%d copies after one call, which should remove a few", copies)
	}
	w.must(w.Tidy())
	if _, copies := w.onDisk(); copies != 1 {
		t.Errorf("%d copies after tidying", copies)
	}
	w.wantTrueLedger()
}

func TestLimitOnACall(t *testing.T) {
	w := newWorld(t)
	w.maxCall = 4 * blockSize
	w.sh("head -c 12000 /dev/zero >vital; head -c 5000 /dev/zero >middle; echo a >small")
	missed := w.Keep(Call{}, []Source{{Path: w.project + "/middle"}, {Path: w.project + "/small"}, {Path: w.project + "/vital", KeepFirst: true}})
	if len(missed) != 1 || filepath.Base(missed[0].Path) != "middle" || !errors.Is(missed[0].Err, ErrTooLarge) {
		t.Errorf("missed %v", missed)
	}
}

func TestStoreThatCannotBeWritten(t *testing.T) {
	w := newWorld(t)
	w.put("a", "a")
	for _, w.Store = range []*Store{In(""), In(w.project + "/a")} {
		if missed := w.try("a"); len(missed) != 1 {
			t.Errorf("missed %v", missed)
		}
		if _, err := w.Check(); err == nil {
			t.Error("the check passes")
		}
	}
}

func TestDamageSpoilsOnlyItself(t *testing.T) {
	w := newWorld(t)
	w.sh("echo a >a; echo b >b; echo c >c")
	w.save("a", "b")
	batch, _ := filepath.Glob(w.path("2*"))
	w.sh(`cd '` + batch[0] + `'; printf '\n{"id":"2","ti' >>calls.jsonl; echo x >$(grep -lx a *); echo junk >../ledger`)
	w.save("c")
	w.sh("echo now >a; rm b c")
	if sum, err := w.Check(); err != nil || sum.Calls != 2 || sum.Damaged != 1 {
		t.Errorf("got %+v, %v", sum, err)
	}
	w.undo("2")
	if r := w.undo("1"); len(r.Missed) != 1 || !errors.Is(r.Missed[0].Err, errDamaged) {
		t.Errorf("got %+v", r)
	}
	w.sh(`[ "$(cat a b c | xargs)" = 'now b c' ]; [ "$(ls -A | xargs)" = 'a b c' ]`)
}

func TestManyAtOnce(t *testing.T) {
	w := newWorld(t)
	w.put("shared", "shared")
	for i := range 64 {
		w.put(fmt.Sprint("f", i), fmt.Sprint(i))
	}
	before := w.tree()
	var all sync.WaitGroup
	for i := range 64 {
		all.Go(func() {
			if missed := w.try(fmt.Sprint("f", i), "shared"); len(missed) > 0 {
				t.Errorf("not kept: %v", missed)
			}
		})
	}
	all.Wait()
	w.wantTrueLedger()
	w.sh("rm f*")
	for i := range 64 {
		w.undo(fmt.Sprint(i + 1))
	}
	w.wantTree(before)
}

// TestKilled kills writers at random moments. Each copy that is listed afterwards must be whole.
func TestKilled(t *testing.T) {
	const variable = "UNDO_TEST_WRITER"
	w := newWorld(t)
	w.now, w.maxSize = time.Now, 128*blockSize
	if dirs := filepath.SplitList(os.Getenv(variable)); len(dirs) == 2 {
		w.dir, w.project = dirs[0], dirs[1]
		for i := 0; ; i++ {
			w.put("a", strings.Repeat(fmt.Sprint(os.Getpid(), i), 1000))
			w.save("a")
			if i == 0 {
				fmt.Println()
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		writer := exec.Command(os.Args[0], "-test.run=^TestKilled$")
		writer.Env = append(os.Environ(), variable+"="+w.dir+":"+w.project, "TMPDIR="+t.TempDir())
		out, err := writer.StdoutPipe()
		w.must(err)
		w.must(writer.Start())
		_, err = out.Read(make([]byte, 1))
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		w.must(errors.Join(err, writer.Process.Kill()))
		_ = writer.Wait() // it was killed
		w.wantTrueLedger()
	}
	ids := make(map[string]bool)
	for c, err := range w.calls {
		w.must(errors.Join(err, w.copyTo(new(bytes.Buffer), &c.Files[0])))
		if ids[c.ID] {
			t.Errorf("two calls have the ID %s", c.ID)
		}
		ids[c.ID] = true
	}
	if len(ids) == 0 {
		t.Error("no call is left")
	}
	w.now = func() time.Time { return time.Now().Add(time.Minute) }
	w.must(w.Tidy())
	if left, _ := os.ReadDir(w.path(stagingDir)); len(left) > 0 {
		t.Errorf("half-made copies are left: %v", left)
	}
}

// FuzzJournal checks that any name survives a line, and that no line leads outside the store.
func FuzzJournal(f *testing.F) {
	f.Add([]byte(`{"id":"1","files":[{"path":"/a%FF","kind":"link","target":"b"}]}`), "\xff%41\n?")
	f.Add([]byte(`{"id":"1","files":[{"path":"/a","kind":"file","sha256":"../../x"}]}`), "*")
	f.Fuzz(func(t *testing.T, line []byte, name string) {
		if c, ok := decode(line); ok {
			for _, file := range c.Files {
				if file.Kind == Regular && !filepath.IsLocal(file.Sum) || !filepath.IsAbs(file.Path) {
					t.Errorf("accepted %+v", file)
				}
			}
		}
		want := Call{ID: "1", Time: time.UnixMilli(1500).UTC(), Agent: "a", Project: name, Text: strings.ToValidUTF8(name, ""), Files: []File{
			{Path: filepath.Clean("/" + name), Kind: Link, Target: name + "x"},
			{"/b", Regular, 0o644, 1, 2, 3, strings.Repeat("ab", 32), "", math.MaxUint64, true}, // every field
		}}
		line, err := want.encode()
		if got, ok := decode(line); err != nil || !ok || !cmp.Equal(want, got) || bytes.Count(line, []byte("\n")) != 1 {
			t.Errorf("%+v came back as %+v", want, got)
		}
	})
}
