package inline

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// What code does to a real disk is tested with the programs that run it, in
// ../testdata/interpreters.txt.

// trace runs code, and returns its actions with "?" for each hole.
func trace(lang *Language, code *effect.Source) (actions []string, err error) {
	names := strings.Fields("read readtree connect loadenv list write append change mkdir delete deletetree copy copytree move link chdir shell exec query request eval setenv show print")
	err = Run(lang, code, &Host{
		Args: []string{"arg"}, Stdin: effect.Unknown, Shown: true,
		Do: func(a Action) {
			if a.Op >= MayChange {
				return // guesses, which guard/testdata/copies.txt covers
			}
			line := names[a.Op]
			for _, w := range a.Words {
				_ = w.Place.Raw() // panics unless the place is within the code
				line += " " + w.Text
			}
			actions = append(actions, draft.ReplaceHoles(line, func(rune) string { return "?" }))
		},
		Dir:      func() string { return "/work" },
		Getenv:   func(name string) (string, bool) { return "/home", name == "HOME" },
		Glob:     func(string, bool) []string { return []string{"a.py", "b.txt"} },
		IsDir:    func(string) truth.Value { return truth.Maybe },
		Content:  func(string) string { return effect.Unknown },
		Download: func() string { return effect.Unknown },
		Force:    func(text string) string { return text },
	})
	return actions, err
}

var languages = []*Language{Python, JavaScript, Perl, Ruby, Awk, PHP, Lua}

var actionTests = []struct {
	lang *Language
	code string
	want string // the actions, with "; " between
}{
	{Python, `open("a" 'b' + r"\c")`, `read ab\c`},
	{Python, `open("/".join(["a", "b"])); open("/".join(x)); var = "c"; open(var)`, "read a/b; read ?; read c"},
	{Python, `os.system("cat " + shlex.quote("a b"))`, "shell cat 'a b'"},
	{JavaScript, `fs.readFileSync("a/b".split("/").join("-"))`, "read a-b"},
	{Perl, `open(F, join("/", "a", "b"))`, "read a/b"},
	{Python, `open("\x2eenv"); open(b'a', "rb")`, "read .env; read a"},
	{Python, `n = "a"; open(f"{n}{{b}}/{n!r:>{w}}")`, "read a{b}/a"},
	{Python, `print(f"{open('a').read()}")`, "read a"},
	{Python, "'''\nopen('a')\n'''\n# open('b')\nx = 'open(\"c\")'", ""},
	{Python, "a, b = 'x', 'y'\nos.rename(b, dst=a)", "move y x"},
	{Python, "p: str = 'a' if x else 'b'\nopen(p)", "read a; read b"},
	{Python, "for a, b in [('x', 'y'), ('z', 'w')]: shutil.copy(a, b)", "copy x y; copy z w"},
	{Python, "files = {'a': 1, 'b': 2}\nfor name, n in files.items():\n  open(name, 'x')", "write a; write b"},
	{Python, "def f(p, mode='w'):\n\topen(p, mode)\n\nf('a'); f(mode='r', p='b')", "write a; read b"},
	{Python, "class A:\n  def open(self, p):\n    os.remove(p)\n    os.remove('a')\nopen('b')", "read b; delete a"},
	{Python, "def f(): return f()\nopen(f())", "read ?"},
	{Python, "from pathlib import Path\nPath(__file__).parent.parent.joinpath('a').unlink()", "delete /a"},
	{Python, "import os.path as p\nopen(p.join('a', '/b', 'c'))", "read /b/c"},
	{Python, "os = Fake(); os.remove('a'); names.remove('b'); text.replace('c', 'd')", ""},
	{Python, "d = json.loads(open('a').read()); os.system(d['run'])", "read a; shell ?"},
	{Python, "subprocess.run([sys.executable, *sys.argv[1:]])", "exec python3 arg"},
	{Python, "os.environ['A'] = 'b'; os.execvp('ls', ['ls', '-l'])", "setenv A=b; exec ls -l"},
	{Python, "def add(to): to.append('a')\nl = []; add(l)\nfor f in l: open(f)", "read a"},
	{Python, "l = ['ls']; m = l.copy(); m.append('a'); n = l[1:]; n.append('b'); l.insert(0, 'nice'); subprocess.run(l)", "exec nice ls"},
	{Python, "l = ['a']\nif x: l = ['b']\nl.append('c')\nfor f in l: open(f)", "read b; read a; read c"},
	{Python, "d = {'k': 'a'}; d['j'] = 'b'; open(d['k']); open(d['j'])", "read a; read b"},
	{JavaScript, "const l = []; fs.globSync('*').forEach(f => { if (f.endsWith('.py')) l.push(f) }); l.forEach(f => fs.rmSync(f))", "delete a.py"},
	{Python, "p = 'a'\ndef f():\n  global p\n  p = 'b'\ndef g(): p = 'c'\nf(); g(); open(p)", "read b; read a"},
	{JavaScript, "let p; const q = 'a'; ['b'].forEach(f => { p = f; let q; q = 'c' }); fs.rmSync(p); fs.rmSync(q)", "delete b; delete a"},
	{JavaScript, "let n = 0; const next = () => n++; next(); fs.rmSync('a' + n)", "delete a?; delete a0"},
	{Ruby, "p = 'a'\ndef f\n  p = 'c'\nend\nf\n%w[b].each { |x| p = x }\nFile.delete p", "delete b; delete a"},
	{Perl, `my $p = "a"; sub f { $p = "b" } sub g { my $p = "c" } f(); g(); unlink $p`, "delete b; delete a"},
	{JavaScript, "const o = { in: { f: 'a' } }; o.in.f += 'b'; o.g = 'c'; fs.rmSync(o.in.f); fs.rmSync(o.g)", "delete a; delete ab; delete c"},
	{JavaScript, "const o = { f: 'a' }; Object.assign(o, { f: 'b' }); fs.rmSync({ ...o, f: 'c' }.f)", "delete a; delete b; delete c"},
	{JavaScript, "process.env.A = 'b'", "setenv A=b"},
	{Python, "d = {}; d.setdefault('k', []).append('a')\nfor f in d['k']: open(f)", "read a"},
	{Python, "for a, b in {'x': 'y', 'z': 'w'}.items(): os.rename(a, b)", "move x y; move z w"},
	{Python, "l = []; l.append(('x', 'y'))\nfor a, b in l: os.rename(a, b)", "move x y"},
	{Python, "for f in names() or []: os.remove(f)", "delete ?"},
	{Python, "with contextlib.chdir('d'):\n  open('a')\nopen('b')", "chdir d; read a; chdir /work; read b"},
	{Python, "open('%(d)s/%(n)s' % {'n': 'a', 'd': 'b'}); open('%03d' % 1); open('{0.x}'.format('a')); open('{n}'.format(**{'n': 'c'}))", "read b/a; read ?; read ?; read c"},
	{Ruby, "Pathname.glob('*').each(&:delete); %w[c].each(&File.method(:delete))", "delete a.py; delete b.txt; delete c"},
	{Python, "def f(p, again):\n  open(p)\n  if again: f(p + 'b', False)\nf('a', True)", "read a; read ab"},
	{JavaScript, "fs.globSync('*').forEach(f => f.endsWith('.py') ? fs.openSync(f) : f == 'c' || fs.rmSync(f))", "read a.py; delete b.txt"},
	{JavaScript, "const isText = n => [/txt$/, /md$/].some(r => r.test(n)); for (const f of fs.globSync('*')) if (isText(f)) fs.rmSync(f)", "delete b.txt"},
	{JavaScript, "fs.globSync('*').filter(f => { if (f == 'a.py') { return true } return f == 'c' }).map(f => fs.rmSync(f))", "delete ?"},
	{Python, "[p.unlink() for p in Path().iterdir() if any(x in ('a.py', 'c') for x in p.parts)]", "list .; delete a.py"},
	{Python, "r = re.compile('b')\n[open(f) for f in glob.glob('*') if r.match(f) and fnmatch.fnmatch(f, '*.t[!y]t')]", "read b.txt"},
	{Python, "open('a.b.b'.replace('.b', '', 1)); open('xa~'.lstrip('x').rstrip('~')); open('a.js'[:-3].removeprefix('b'))", "read a.b; read a; read a"},
	{Python, "open(os.path.relpath('d/a', 'd')); open(Path('/work/d/b').relative_to('d')); open({'k': 'c'}.get('j', 'e'))", "read a; read b; read c; read e"},
	{JavaScript, "fs.rmSync('a.b.b'.replace('.b', '')); fs.rmSync(path.basename('d/a.b', '.b'))", "delete a.b; delete a"},
	{JavaScript, "const d = 'a', inDir = d => f => d + f; fs.rmSync(inDir('b')('c'))", "delete bc"},
	{Python, "for f in glob.glob('*'):\n  new = f.replace('a', 'c')\n  if new != f: os.rename(f, new)", "move a.py c.py"},
	{Python, "[open(f) for f in glob.glob('*') if f[-3:] == '.py' and f.rsplit('.', 1)[-1] == 'py']", "read a.py"},
	{JavaScript, "for (const f of fs.globSync('*')) if (f.split('.').pop() === 'py') fs.rmSync(f)", "delete a.py"},
	{Python, "for f in {'k': 'a'}.values(): open(f)", "read a"},
	{Ruby, "l = []; %w[a].each { |f| l << f }; File.delete(*l)", "delete a"},
	{Perl, `my @l = (); push @l, "a"; push(@l, "b"); unlink @l`, "delete a; delete b"},
	{Python, "for f in ['a', 'b']:\n  if f in 'a and c': open(f)", "read a"},
	{Python, "for f in ['ab']:\n  if f.startswith('b', 1): open(f)", "read ab"},
	{Python, "for f in ['a']:\n  if f == 'b' if x else True: open(f)", "read a"},
	{Python, "for f in ['d/a']:\n  if f != 'a': open(f)", "read d/a"},
	{Python, "keep = ['a', 'b']; keep.remove('a')\nfor f in ['a']:\n  if f not in keep: open(f)", "read a"},
	{Python, "wanted = {'b'}; wanted.add('a')\nfor f in ['a']:\n  if f in wanted: open(f)", "read a"},
	{Python, "for f in glob.glob('*'):\n  if not f.endswith('.py'): os.remove(f)", "delete b.txt"},
	{Python, "for f in glob.glob('*'):\n  if f in {'a.py', 'c'}: open(f)\n  else: os.remove(f)\n  os.utime(f)", "read a.py; delete b.txt; change a.py; change b.txt"},
	{Python, "for f in glob.glob('*'):\n  if '.p' in f:\n    print(f)\n    continue\n  open(f)", "read b.txt"},
	{Python, "for f in glob.glob('*'):\n  if f == 'c': pass\n  elif f != 'a.py' and force: open(f)", "read b.txt"},
	{Python, "[open(f) for f in glob.glob('*') if os.path.splitext(f)[1].lower() not in ('.py',)]", "read b.txt"},
	{Python, "[open(f) for f in glob.glob('*') if re.match('py', f) or re.search('x', f)]", "read b.txt"},
	{Python, "[open(p) for p in Path().iterdir() if not (p.is_dir() or 'a.py' in p.parts)]", "list .; read b.txt"},
	{Python, "[os.remove(f) for f in glob.glob('*') if f.startswith('a') or is_stale(f)]", "delete a.py; delete ?"},
	{Python, "[f for f in glob.glob('*') if 'x' in open(f).read()]", "read a.py; read b.txt"},
	{Python, "for f in fnmatch.filter(os.listdir('.'), '*.py'): open(Path(f).stem)", "list .; read a"},
	{Python, "for f in glob.glob('*'):\n  p = 'd/' + f\n  base, ext = os.path.splitext(f)\n  if ext != '.py': continue\n  os.rename(p, base + '2' + ext)", "move d/a.py a2.py"},
	{Python, "def g(p):\n  if p != 'a': return\n  open(p)\nfor f in ['a', 'b']:\n  g(f)\n  os.remove(f)", "read a; delete a; delete b"},
	{Python, "for f in ['a', 'b']:\n  if is_stale(f): os.remove(f)", "delete a; delete b"},
	{Python, "l = ['a', 'b']\nfor f in l:\n  for g in l:\n    if f == 'a': open(f + g)", "read aa; read ab"},
	{JavaScript, "fs.rmSync(fs.globSync('*').find(f => f.match(/txt$/))); fs.rmSync(['a'].find(f => wanted(f)))", "delete b.txt; delete a"},
	{Ruby, "%w[a b].each do |f|\n  if f == 'a' then File.read f end\n  File.delete f\nend", "read a; delete a; delete b"},
	{Lua, `for _, f in ipairs({"a", "b"}) do if f == "a" then io.lines(f) else os.remove(f) end end`, "read a; delete a; delete b"},
	{JavaScript, "for (const f of ['a', 'b']) {\n  if (f == 'a')\n    fs.openSync(f)\n  else\n    fs.rmSync(f)\n  fs.mkdirSync(f)\n}", "read a; delete b; mkdir a; mkdir b"},
	{Python, "l = ['a', 'b']\nfor f in l:\n  [open(f) for g in l if f == 'a']\n  os.remove(f)", "read a; delete a; delete b"},
	{Python, "def g():\n  yield 'a'\n  yield from ['b']\nfor f, m in zip(g(), ['w']): open(f, m)", "write a; write b"},
	{Python, "class A:\n  def run(self): os.remove(self.p)\nA().run()", "delete ?"},
	{Python, "shutil.unpack_archive(shutil.make_archive('a', 'zip', 'b'), 'c')", "readtree b; write a.zip; read a.zip; change c"},
	{JavaScript, "for (const f of fs.globSync('*')) { if (/\\.PY$/i.test(f)) continue; fs.rmSync(f) }", "delete b.txt"},
	{JavaScript, "for (const f of fs.globSync('*')) if (path.extname(f) === '.py') fs.rmSync(f); else fs.openSync(f)", "delete a.py; read b.txt"},
	{JavaScript, "fs.globSync('*').filter(f => { return !new Set(['a.py']).has(f); }).map(f => fs.rmSync(f))", "delete b.txt"},
	{Perl, `for my $f (glob "*") { next if $f =~ /py$/; unlink $f }`, "delete b.txt"},
	{Ruby, "Dir['*'].each { |f| File.read(f) if f.end_with?('py'); File.delete(f) }", "read a.py; delete a.py; delete b.txt"},
	{Ruby, "Dir['*'].each do |f|\n  if f == 'a.py'\n    next\n  end\n  File.delete(f)\nend", "delete b.txt"},
	{Python, "open('a')\r\nif x:\r\n  open('b')\r\n", "read a; read b"},
	{Python, "open('a'" + effect.Unknown + ")\n" + effect.Unknown, "eval ?; read a; eval ?"},
	{JavaScript, "const a = 4 / 2, b = 'x' / 1; fs.readFileSync(`${'a'}/${`b`}`)", "read a/b"},
	{JavaScript, "/* fs.rmSync('a') */ s.replace(/[/\"]/g, ''); fs.rmSync('b')", "delete b"},
	{JavaScript, "f('a'); function f(p: string): void { fs.unlinkSync(p) }", "delete a"},
	{JavaScript, "const { unlink } = await import('node:fs/promises'); await unlink('a')", "delete a"},
	{JavaScript, "import 'dotenv/config'; require('dotenv').config({ path: 'a' })", "loadenv .env; loadenv a"},
	{JavaScript, "fs['readFileSync'](new URL('./a', import.meta.url))", "read /work/./a"},
	{JavaScript, "class A { run() { fs.rmSync('a', { recursive: true }) } }", "deletetree a"},
	{JavaScript, "net.connect('/a.sock'); net.connect(80, 'host')", "connect /a.sock"},
	{JavaScript, "db.exec('DELETE FROM t'); task.run('a')", "query DELETE FROM t"},
	{JavaScript, "console.log(process.env.A, !!process.env.B, process.env.C ? 1 : 0, Object.keys(process.env))", "show A"},
	{Perl, `my @f = ("a", 'b'); foreach my $f (@f) { unlink $f or die }`, "delete a; delete b"},
	{Perl, `print $#a, $'; tr/a'/b/; rename "a" . "b", q{c}`, "move ab c"},
	{Perl, "print <<E, <<'F';\nunlink 'a'\nE\nunlink 'b'\nF\nunlink 'c';\n__END__\nunlink 'd'", "delete c"},
	{Perl, `s/a/qx{ls}/ge; BEGIN { chdir "a" } open F, "-|", "ls", "-l"`, "shell ls; chdir a; exec ls -l"},
	{Ruby, "def f(p)\n  if p then File.delete p end\nend\nf 'a'", "delete a"},
	{Ruby, "`ls #{ARGV[0]}`; %x(pwd); puts ENV['A']", "shell ls arg; shell pwd; show A"},
	{Ruby, "p ENV.to_h", "show "},
	{Awk, `$1 > "a" { print ($2 > "b") } /"/ { printf "%s", $0 >> "c" }`, "append c"},
	{PHP, `$d = 'a'; @unlink("$d/b"); rename("{$d}c", $d . '/$e');`, "delete a/b; move ac a/$e"},
	{PHP, "<?php // it's\n/* unlink('a'); */ # unlink('b');\necho 4 / 2, file_get_contents(__DIR__\n. '/c');", "read /work/c"},
	{PHP, `foreach (glob('*') as $i => $f) { unlink($f); } array_map('unlink', array($argv[1]));`, "delete a.py; delete b.txt; delete arg"},
	{PHP, "function f($p) { fopen($p, 'w'); } f('a'); `ls`; $db->exec('DROP TABLE t'); echo getenv('A');", "write a; shell ls; query DROP TABLE t; show A"},
	{Lua, "local d = 'a' -- it's\n--[[\nos.remove('b') ]] os.remove(d .. '/c') print(#d / 2, io.open([[e]]):read('*a'))", "delete a/c; read e"},
	{Lua, `for _, f in ipairs({"a", arg[1]}) do os.execute("ls " .. f) end`, "shell ls a; shell ls arg"},
	{Awk, `{ system(sprintf("ls %s", $1)) }`, "shell ls ?"},
}

func TestActions(t *testing.T) {
	for _, tt := range actionTests {
		got, err := trace(tt.lang, &effect.Source{Text: tt.code})
		if diff := cmp.Diff(tt.want, strings.Join(got, "; ")); diff != "" || err != nil {
			t.Errorf("%s\nerror %v (-want +got)\n%s", tt.code, err, diff)
		}
	}
}

func TestInert(t *testing.T) {
	tests := []struct {
		lang *Language
		code string
		want []string
	}{
		{Python, "'''doc'''\nprint('a') # b", []string{"# b", "doc", "a"}},
		{Python, "s = open('f').read().replace('a', 'b'); open('g', 'w').write(s)", []string{"a", "b"}},
		{Python, "c = 'a'; print(c); os.system(c)", nil},
		{Python, "c = 'a'; print(c); client.send(c); unused = 'b'", nil},
		{JavaScript, "fs.writeFileSync('f', `a${x}b`); /c/.test(x)", []string{"/c", "a", "b"}},
		{Awk, `/a/ { print "b" }`, []string{"/a", "b"}},
	}
	for _, tt := range tests {
		code := &effect.Source{Text: tt.code}
		if _, err := trace(tt.lang, code); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, span := range code.Inert {
			got = append(got, code.Text[span.Start:span.End])
		}
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("%s\n(-want +got)\n%s", tt.code, diff)
		}
	}
}

// hugeShapes are repeated to make code that is long, deep or both.
var hugeShapes = []string{
	"(", "a+", "a.", "a,", "a=", "a=a+a;", "x=>", "lambda:", `"`, "`${", "f'{", "/[", "<<A ", "<a", "if a:\n ", "def f(a):f(a)\n",
	"print ", "getline ", "print > ", "a=[a,a];", "a.append(1);", "if(a){a='x'}", "for a in b ", "f(", "do ", "eval('a');", "import ", "s{", "a ? ", "open('a');",
	"function f(d){fs.readdirSync(d).map(e=>f(e))}f('a');", "for a,b,c in os.walk('a'):\n ", "l=['a'];while(l){l.push(l.pop()+'a')}", "a&&",
	"for f in glob.glob('*'):\n if f=='a' or ", "f=fs.globSync('*')[0];if(/a/.test(f))f;else ",
}

func TestHugeCodeHidesNothing(t *testing.T) {
	const size = 1 << 13
	first := [...]string{"open('a')\n", "fs.readFileSync('a')\n", "open F, 'a';\n", "File.read('a')\n", "getline < \"a\"\n", "readfile('a');\n", "io.lines('a')\n"}
	for lang, read := range first {
		for _, shape := range hugeShapes {
			got, err := trace(languages[lang], &effect.Source{Text: read + strings.Repeat(shape, size/len(shape))})
			if !errors.Is(err, errTooComplex) && (len(got) == 0 || got[0] != "read a") {
				t.Errorf("language %d, %q: got %.40q, error %v", lang, shape, got, err)
			}
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	// With a stack this small, recursion that follows the code's length is fatal.
	defer debug.SetMaxStack(debug.SetMaxStack(8 << 20))
	for lang, shape := range map[*Language]string{Python: "a=", JavaScript: "(", Perl: "print ", Ruby: "puts ", Awk: "print "} {
		if _, err := trace(lang, &effect.Source{Text: strings.Repeat(shape, 50_000)}); !errors.Is(err, errTooComplex) {
			t.Errorf("%s, %q: error %v", lang.program, shape, err)
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, tt := range actionTests {
		f.Add(uint8(slices.Index(languages, tt.lang)), tt.code)
	}
	f.Fuzz(func(t *testing.T, n uint8, text string) {
		lang := languages[int(n)%len(languages)]
		tokens, _, _ := tokenize(lang.load(), text)
		for i, token := range tokens {
			if token.start > token.end || int(token.end) > len(text) {
				t.Fatalf("token %d is out of range: %+v", i, token)
			}
			if token.kind.opens() && (int(token.link) <= i || tokens[token.link].kind != closeToken) {
				t.Fatalf("token %d has no closer: %+v", i, token)
			}
		}
		code := &effect.Source{Text: text}
		first, _ := trace(lang, code)
		for _, span := range code.Inert {
			if span.Start > span.End || span.End > len(text) {
				t.Fatalf("inert span %v is out of range", span)
			}
		}
		if second, _ := trace(lang, &effect.Source{Text: text}); !cmp.Equal(first, second) {
			t.Fatalf("first %q, then %q", first, second)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	const edit = "p = 'src/app.py'\ns = open(p).read()\ns = s.replace('''old\ntext''', 'new')\nwith open(p, 'w') as f:\n    f.write(s)\n"
	for _, n := range []int{1, 100, 10_000} {
		text := strings.Repeat(edit, n)
		b.Run(fmt.Sprint(len(text), "B"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := trace(Python, &effect.Source{Text: text}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
