package agent

import "testing"

func TestShellOf(t *testing.T) {
	const accounts = "root:x:0:0::/root:/bin/bash\ndana:x:1000:7::/home/dana:/usr/bin/zsh\n"
	for uid, want := range map[int]string{0: "/bin/bash", 1000: "/usr/bin/zsh", 7: "fallback"} {
		if got := shellOf(uid, accounts, "fallback"); got != want {
			t.Errorf("user %d: got %s, want %s", uid, got, want)
		}
	}
}

func TestIsHeadless(t *testing.T) {
	for process, want := range map[string]bool{
		"pts/1 node /usr/bin/gemini":                      false,
		"ttys002 node /opt/bin/gemini --yolo":             false,
		"pts/1 node /usr/bin/gemini -p fix the tests":     true,
		"pts/1 node /lib/bundle/gemini.js --prompt=go":    true,
		"?? node --max-old-space-size=8 /usr/bin/gemini ": true,
		"? node /usr/bin/gemini --acp":                    false,
		"? bash -p":                                       false,
		"":                                                false,
	} {
		if got := isHeadless("gemini", process); got != want {
			t.Errorf("isHeadless(%q) = %t", process, got)
		}
	}
}
