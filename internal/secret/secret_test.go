package secret

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bulkhead/bulkhead/internal/jsonvalue"
)

// short spells each mark as *, or as <KEY> if it names one.
func short(text []byte) string {
	s := strings.ReplaceAll(string(text), Mark, "*")
	for strings.Contains(s, MarkPrefix) {
		before, after, _ := strings.Cut(s, MarkPrefix+":")
		s = before + "<" + strings.Replace(after, "]", ">", 1)
	}
	return s
}

func TestView(t *testing.T) {
	const template = "API_KEY=changeme\nCOLOR=blue\n"
	same := []string{
		"", "\n\n", "PORT=4100", "export PORT = '4100'\r\n", "\uFEFFDEBUG=true\n", "A=\nB=\"\"\nS3_BUCKET=\nAUTH0_SECRET=", "#\n",
		"LOG_LEVEL=DEBUG", "OPENAI_MODEL=gpt-4o-mini", "CHAT_MODEL=claude-sonnet-4-20250514", "AWS_REGION=us-east-1", "TZ=Europe/Berlin",
		"TOKEN_TTL=15m", "MAX_TOKENS=4096", "KEY_FILE=./certs/dev.key", "DB_HOST=127.0.0.1", `API_KEY="changeme"`, "PORT: 80",
		"URL=http://localhost:3000/", `URL="redis://cache:6379"`, `region = "eu-west-1"`,
	}
	tests := map[string]string{
		"API_KEY=abc":                               "API_KEY=*",
		"COLOR=red":                                 "COLOR=*",
		"DB_PASS=4711\nPIN=1234":                    "DB_PASS=*\nPIN=*",
		"PORT=Xk29fj3Lq\nLOG_LEVEL=a8f3k2j9":        "PORT=*\nLOG_LEVEL=*",
		"SECRET_NAME=sunshine\nAPP_NAME=two words":  "SECRET_NAME=*\nAPP_NAME=*",
		"DB_HOST=sa:sunshine\nDB_HOST=db:5432":      "DB_HOST=*\nDB_HOST=db:5432",
		"PASSWORD_FILE=sunshine\nPIN_MAX=4711":      "PASSWORD_FILE=*\nPIN_MAX=*",
		"WALLET_NAME=lemon-mirror-valley-canoe":     "WALLET_NAME=*",
		"PORT=80#abc":                               "PORT=*",
		"  # was abc\nPORT=80  # abc\nA= # abc":     "  # *\nPORT=80  # *\nA= # *",
		"just a line\n[env]":                        "*\n*",
		"A=\"one\r\n\r\nPORT=80\r\ntwo\" # c\r\nB=": "A=*\r\n\r\n*\r\n* # *\r\nB=",
		"A='it'\"'\"'s\nPORT=80'\nB=":               "A=*\n*\nB=",
		"A=one\\\nPORT=80\nB=":                      "A=*\n*\nB=",
		"A=\"open\nPORT=80":                         "A=*\nPORT=80",
		"A=\"\"\"\nPORT=80\n\"\"\"":                 "A=*\n*\n*",
		"K=-----BEGIN K-----\nAB=\n-----END K-----": "K=*\n*\n*",
		"c3Vuc2hpbmU=\nYWJjZA==\nJBSWY3DPEHPK3PX=":  "*\n*\n*",
		"U=postgres://a:p@ss@db:5432/shop?x=y":      "U=postgres://*@db:5432/*",
		"U=postgres://a:1234/x@db/shop":             "U=*",
		"U=https://h.example/x?to=a@abc.example":    "U=*",
		"U=jdbc:sqlserver://db:1433;password=abc":   "U=jdbc:sqlserver://db:1433;*",
		"U=apikey://Xk29fj3Lq\nV=redis://a:abc":     "U=*\nV=*",
		"API_KEY=changeme\x1b[2J":                   "API_KEY=*",
	}
	for _, text := range same {
		tests[text] = text
	}
	for text, want := range tests {
		if got := short(View([]byte(text), []byte(template))); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestSet(t *testing.T) {
	for _, tt := range []struct{ text, value, want string }{
		{"", "1", "K=1\n"},
		{"\uFEFF", "1", "\uFEFFK=1\n"},
		{"A=1\r\nB=2", "1", "A=1\r\nB=2\r\nK=1\r\n"},
		{"\uFEFFexport K = old # why\r\n# K=3\r\nKK=4", "new", "\uFEFFexport K = new # why\r\n# K=3\r\nKK=4"},
		{"K=1\nK=\"2\"\nK='3'\n", "x", "K=x\nK=\"x\"\nK='x'\n"},
		{"K= # why\n", "x", "K=x # why\n"},
		{"K=\"a\nb\"\nA=\"\nK=1\n\"\n", "", "K=\"\"\nA=\"\nK=1\n\"\n"},
		{"K=\"a\"", "$(id) #1", "K='$(id) #1'"},
		{"K=a", `it's "$5"`, `K="it's \"\$5\""`},
		{"K=a", "one\nB=two", "K='one\nB=two'"},
	} {
		if got, err := Set([]byte(tt.text), "K", tt.value); string(got) != tt.want || err != nil {
			t.Errorf("%q, %q: got %q, %v; want %q", tt.text, tt.value, got, err, tt.want)
		}
	}
	for _, tt := range [][3]string{
		{"", "", "1"}, {"", "A B", "1"}, {"", "K", Mark},
		{"K=\"open\nB=\"2\"\n", "K", "1"}, {"A='open\n", "K", "two words"}, {"A=1\\\n", "K", "1"},
	} {
		if got, err := Set([]byte(tt[0]), tt[1], tt[2]); err == nil {
			t.Errorf("%q: got %q, want an error", tt, got)
		}
	}
}

func TestWhatIsMasked(t *testing.T) {
	var m Masker
	m.AddSettings(".env", []byte(`
API_KEY="Xk29fj3Lq0"
# was Old8fj3Lq0Zz, see docs/settings.md
DATABASE_URL=postgres://shop:p%40ss-w0rd-9x@localhost/shop?sslmode=require
DEV_URL=postgres://postgres:postgres@localhost/shop
PROD_URL=postgres://shop:sunshine@db.example/shop
HOOK=https://hooks.example/T1/9fj3Lq0Xk2Zz
CALLBACK=http://localhost:3000/api/auth
CONN=Server=db;User=sa;Pwd=Tr0ub4dor3x
SEED=lemon mirror valley
QUOTED="a\"b\\c-12345"
PEM="-----BEGIN KEY-----\nMIIEvQIBADANBg\nkqhkiG9w0BAQEF\n-----END KEY-----"
DB_PASSWORD=postgres
SHORT_KEY=ab12
COPY=${DB_PASSWORD}
SAME=from-the-template
DB_USER=shop_admin
CHAT_MODEL=gpt-4o-mini
UPLOADS=/var/lib/shop
ADMIN=ada@shop.example
BUILD=20270102
ORACLE_CONNECTION=scott/tiger@db
DB=root:hunter22@db.example
VAPID_SUBJECT=mailto:bob@shop.example
`), []byte("SAME=from-the-template"))
	m.AddFile("db.yaml", []byte("host: db.example\npassword: s3cret-horse\n"))
	m.AddFile("prod.tfstate", []byte(`{"id": "i-0abc123def456"}`))
	m.AddFile("token", []byte("9d8Kq2mZx7Lp\n"))
	m.AddEnvironment([]string{
		"GITHUB_TOKEN=Gh7Lq0Xk29", "PATH=/opt/a8f3k2j9/bin", "SESSION=a8f3k2j9x1", "HTTPS_PROXY=http://me:Pr0xyPass1@proxy",
		"X=sk-" + strings.Repeat("a1B2", 6), "TEST_PASSWORD=password",
	})
	for text, want := range map[string]string{
		"Xk29fj3Lq0": "<API_KEY>", "key=Xk29fj3Lq0Xk29fj3Lq0.": "key=<API_KEY><API_KEY>.", "Old8fj3Lq0Zz": "<.env>",
		"postgres://shop:p%40ss-w0rd-9x@localhost": "postgres://shop:<DATABASE_URL>@localhost", "p@ss-w0rd-9x": "<DATABASE_URL>",
		"postgres://shop:sunshine@db.example/shop": "<PROD_URL>", "https://hooks.example/T1/9fj3Lq0Xk2Zz": "<HOOK>",
		"POST /T1/9fj3Lq0Xk2Zz": "POST /T1/<HOOK>", "Tr0ub4dor3x": "<CONN>", "lemon mirror valley": "<SEED>",
		`a"b\c-12345`: "<QUOTED>", `"a\"b\\c-12345"`: `"<QUOTED>"`, "> kqhkiG9w0BAQEF": "> <PEM>",
		"s3cret-horse 9d8Kq2mZx7Lp": "<db.yaml> <token>", "Gh7Lq0Xk29 Pr0xyPass1": "<GITHUB_TOKEN> <HTTPS_PROXY>",
		"sk-" + strings.Repeat("a1B2", 6): "<X>", "WGsyOWZqM0xxMA==": "<API_KEY>MA==", "lemon%20mirror%20valley": "<SEED>",
		"scott/tiger@db": "<ORACLE_CONNECTION>", "root:hunter22@db.example": "<DB>",
	} {
		if got := short(m.Text([]byte(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{
		"postgres://postgres:postgres@localhost/shop", "http://localhost:3000/api/auth", "-----BEGIN KEY-----", "ab12", "${DB_PASSWORD}",
		"from-the-template", "shop_admin", "gpt-4o-mini", "/var/lib/shop", "ada@shop.example", "20270102", "docs/settings.md",
		"db.example", "i-0abc123def456", "/opt/a8f3k2j9/bin", "a8f3k2j9x1", "password", "sslmode=require", "mailto:bob@shop.example",
	} {
		if got := m.Text([]byte(text)); got != nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSecretsThatOverlapLeaveNothing(t *testing.T) {
	var m Masker
	m.AddEnvironment([]string{"A_TOKEN=abc123def456", "B_TOKEN=def456ghi789"})
	for pad := range 2 * stride {
		lead := strings.Repeat(".", pad)
		if got := short(m.Text([]byte(lead + "abc123def456ghi789"))); got != lead+"<A_TOKEN>" {
			t.Errorf("got %q", got)
		}
	}
}

func TestJSON(t *testing.T) {
	var m Masker
	m.AddEnvironment([]string{"A_TOKEN=abc/123<def"})
	got, err := m.JSON([]byte(`{"n": 12345678901234567890, "a": ["x\\", "\"abc\/123\u003cdef\n\ud83d\ude00"], "b": "abc/123<def"}`))
	if want := `{"n": 12345678901234567890, "a": ["x\\", "\"<A_TOKEN>\n\ud83d\ude00"], "b": "<A_TOKEN>"}`; short(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := m.JSON([]byte(`{"a": "plain"}`)); got != nil || err != nil {
		t.Errorf("with no secret: got %s, %v", got, err)
	}
	if _, err := m.JSON([]byte(`"abc/123<def`)); err == nil {
		t.Error("an open string is no error")
	}
}

func TestWithholdKeepsTheShape(t *testing.T) {
	var got struct {
		Type, Stdout, Stderr string
		Interrupted          bool
	}
	output := `{"type": "file_unchanged", "stdout": "abc123def456", "stderr": "", "interrupted": true}`
	if err := json.Unmarshal(Withhold([]byte(output), errors.New("no disk")), &got); err != nil {
		t.Fatal(err)
	}
	if got.Type != "file_unchanged" || !strings.Contains(got.Stdout, "no disk") || strings.Contains(got.Stdout, "abc") || got.Stderr != "" || !got.Interrupted {
		t.Errorf("got %+v", got)
	}
}

func TestFile(t *testing.T) {
	var m Masker
	m.AddEnvironment([]string{"A_TOKEN=abc123def456"})
	file, lines := filepath.Join(t.TempDir(), "out"), 100_000 // more than one piece
	if err := os.WriteFile(file, []byte(strings.Repeat("a abc123def456\n", lines)+"abc123def456"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := m.File(file); err != nil {
		t.Fatal(err)
	}
	const mark = MarkPrefix + ":A_TOKEN]"
	if got, _ := os.ReadFile(file); string(got) != strings.Repeat("a "+mark+"\n", lines)+mark {
		t.Errorf("the file starts %.80q", got)
	}
}

func TestNearby(t *testing.T) {
	root := t.TempDir()
	found := []string{".env", "api/config/.env", "api/main.go", "deep/a/b/c/.env", "deep/x.go", "packages/@shop/db/.env", "packages/index.ts"}
	for _, name := range append([]string{"node_modules/a/.env", "api/internal/.env", ".git/.env"}, found...) {
		file := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for dir, name := range Nearby([]string{root}, []string{root + "/deep/a/b/c/run.js", "/elsewhere"}) {
		got = append(got, strings.TrimPrefix(dir+"/"+name, root+"/"))
	}
	if diff := cmp.Diff(found, slices.Sorted(slices.Values(got))); diff != "" {
		t.Error(diff)
	}
}

// FuzzSettings checks that the reader loses no byte, the view no line, a draft nothing, and Set no other key.
func FuzzSettings(f *testing.F) {
	f.Add("\uFEFFexport A=\"b\\\"\r\nc\" # d\r\nK='e'\"f\"\n#g\nU=a://b:c@d:1/e\nP=-----BEGIN K-----\nx=\n-----END K-----", "it's $1")
	f.Fuzz(func(t *testing.T, text, value string) {
		var joined strings.Builder
		for e := range entries(text) {
			joined.WriteString(e.head + e.raw + e.tail + e.eol)
		}
		if joined.String() != text {
			t.Fatalf("the entries join to %q", joined.String())
		}
		if view := string(View([]byte(text), nil)); strings.Count(view, "\n") != strings.Count(text, "\n") {
			t.Fatalf("the view has other lines: %q", view)
		}
		var draft Draft
		if restored, err := draft.Restore(".", draft.Mask(".", []byte(text), nil), nil); string(restored) != text && !strings.Contains(text, MarkPrefix) {
			t.Fatalf("a draft that was not edited comes back as %q, %v", restored, err)
		}
		var m Masker
		m.AddSettings(".env", []byte(text), nil)
		m.AddFile("other", []byte(text))
		m.Text([]byte(text))
		if changed, err := Set([]byte(text), "K", value); err == nil && values(string(changed))["K"] != value {
			t.Fatalf("K is not set in %q", changed)
		}
	})
}

// BenchmarkMask searches this package's source, repeated to 8 MB, for 200 secrets.
func BenchmarkMask(b *testing.B) {
	source, err := os.ReadFile("parse.go")
	if err != nil {
		b.Fatal(err)
	}
	var m Masker
	random := rand.New(rand.NewPCG(1, 2))
	var value string
	for i := range 200 {
		value = fmt.Sprintf("sk-live-%x%x", random.Uint64(), random.Uint64())
		m.AddEnvironment([]string{fmt.Sprintf("K%d_TOKEN=%s", i, value)})
	}
	text := []byte(strings.Repeat(string(source), 8<<20/len(source)) + value)
	b.Run("text", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			m.Text(text)
		}
	})
	b.Run("json", func(b *testing.B) {
		encoded := jsonvalue.Quote(string(text))
		b.SetBytes(int64(len(encoded)))
		for b.Loop() {
			if masked, _ := m.JSON(encoded); masked == nil {
				b.Fatal("nothing was masked")
			}
		}
	})
}
