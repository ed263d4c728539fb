// Package network knows the programs that download and upload.
package network

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
)

// Programs send and fetch data over the network.
var Programs = []program.Entry{
	{
		Names: "curl", Forms: &downloadForms, Traits: effect.Downloads, Run: runCurl,
		Options: `-o|--output=text -O|--remote-name|--remote-name-all --output-dir=text -T|--upload-file=text -K|--config=read --url=text
			-d|--data|--data-ascii|--data-binary|--json=text --data-raw=text --data-urlencode|--url-query|--variable=text
			-F|--form=text --form-string=text -H|--header|--proxy-header=text -w|--write-out=text -b|--cookie=text
			-c|--cookie-jar=write -D|--dump-header=write --trace|--trace-ascii|--stderr|--etag-save|--libcurl=write
			-E|--cert|--key|--cacert|--capath|--crlfile|--pubkey|--pinnedpubkey|--netrc-file|--proxy-cert|--proxy-key|--proxy-cacert=load
			-X|--request=text -u|--user=text -U|--proxy-user=text -A|--user-agent=text -e|--referer=text -x|--proxy=text
			-m|--max-time=text -r|--range=text -C|--continue-at=text -z|--time-cond=text -Q|--quote=text -y=text -Y=text -P=text -t=text
			--connect-timeout=text --retry=text --retry-delay=text --retry-max-time=text --max-redirs=text --limit-rate=text
			--resolve=text --connect-to=text --unix-socket=path --interface=text --proto=text --noproxy=text --oauth2-bearer=text
			-g|--globoff --etag-compare=read --alt-svc|--hsts=change --proxy-capath|--proxy-crlfile=load --max-filesize|--rate=text
			--speed-limit|--speed-time|--keepalive-time|--parallel-max|--aws-sigv4|--cert-type|--key-type|--pass|--ciphers=text
			--socks4|--socks5|--socks5-hostname|--doh-url|--proto-redir|--request-target|--mail-from|--mail-rcpt=text`,
	},
	{
		Names: "wget|wget2", Forms: &wgetForms, Style: program.Abbreviated, Traits: effect.Downloads, Run: runWget,
		Options: `-O|--output-document=write -P|--directory-prefix=text -o|--output-file=write -a|--append-output=change
			-i|--input-file=read --post-file|--body-file=read --config=read --load-cookies=load --save-cookies=write --spider
			--certificate|--private-key|--ca-certificate|--ca-directory=load --header=text --post-data=text --body-data=text
			-t|--tries=text -T|--timeout=text -w|--wait=text -U|--user-agent=text -e|--execute=text -l|--level=text -n=text
			-A|--accept=text -R|--reject=text -D|--domains=text --method=text --user=text --password=text -B|--base=text
			-I|--include-directories=text -X|--exclude-directories=text -Q|--quota=text --rejected-log=write --crl-file=load
			--referer|--progress|--limit-rate|--cut-dirs|--waitretry|--connect-timeout|--read-timeout|--http-user|--http-password=text`,
	},
	{
		Names: "http https xh xhs curlie", Forms: &downloadForms, Traits: effect.Downloads, Run: runHTTPie,
		Options: "-o|--output=write --cert|--cert-key|--verify=load -a|--auth=text -A|--auth-type=text -p|--print=text --session=text --raw=text",
	},
	{
		Names: "aria2c axel fetch", Forms: &downloadForms, Traits: effect.Downloads, Operands: "text...",
		Options: `-o|--out|--output=write -d|--dir=dir -i|--input-file=read --certificate|--private-key|--ca-certificate=load`,
	},
	{
		Names: "nc|ncat|netcat", Traits: effect.Downloads, Run: sendStream, Operands: "text...",
		Options: "-U|--unixsock:path... -o|--output=write --sh-exec=bash --ssl-cert|--ssl-key|--ssl-trustfile=load",
	},
	{Names: "socat", Traits: effect.Downloads, Style: program.SingleDash, Run: runSocat},
	{
		Names: "grpcurl", Style: program.SingleDash, Operands: "text...",
		Options: "-cacert|-cert|-key=load -d=text -H=text -proto=read -protoset=read",
	},
	{Names: "mail mailx sendmail msmtp", Options: "-s=prose -a|-A=path", Run: program.SendInput},
	{Names: "dig", Options: "-f=read -k=load", Operands: "text..."},
	{Names: "ping ping6 host nslookup traceroute whois netstat ss", Operands: "text..."},
}

// ReadAfter records a read of the file that follows the first of the marks in w, as in "name=@file;type=text".
func ReadAfter(c *program.Call, w effect.Word, marks ...string) {
	for _, mark := range marks {
		if key, name, ok := strings.Cut(w.Text, mark); ok && !strings.Contains(key, "=") {
			name, _, _ = strings.Cut(name, ";")
			c.Apply(program.RoleRead, w.With(strings.Trim(name, `"`)))
			return
		}
	}
}

func withoutQuery(url string) string {
	url, _ = scan.Until(url, "?#")
	return url
}

// save records a download to a name, which lies in the directory that an option gives, if one does.
func save(c *program.Call, name effect.Word, dirOption string) {
	if dir, ok := c.Value(dirOption); ok {
		name.Text = dir.Text + "/" + name.Text
	}
	c.Apply(program.RoleWrite, name)
}

// remoteName returns the last component of a URL's path.
func remoteName(url effect.Word) effect.Word {
	address := withoutQuery(url.Text)
	if strings.HasSuffix(address, "/") {
		return url.With("index.html")
	}
	return url.With(path.Base(address))
}

func runWget(c *program.Call) {
	Send(c, c.Operands, append(c.AllValues("--post-data", "--body-data"), files(c.AllValues("--post-file"))...))
	for _, url := range c.Operands {
		Request(c, c.ValueText("--method"), url.Text, c.Texts("--post-data", "--body-data")...)
	}
	if !c.Has("--output-document", "--spider") {
		for _, url := range c.Operands {
			save(c, remoteName(url), "--directory-prefix")
		}
	}
}

func runHTTPie(c *program.Call) {
	httpieRequest(c)
	for _, item := range c.Operands {
		if !strings.Contains(item.Text, "://") {
			ReadAfter(c, item, "=@", "@")
		}
	}
}

func runSocat(c *program.Call) {
	for i, address := range c.Operands {
		spec, _, _ := strings.Cut(address.Text, ",")
		kind, target, typed := strings.Cut(spec, ":")
		if !typed && strings.Contains(spec, "/") {
			kind, target = "open", spec
		}
		isSource := (i == 0) != c.Has("-U") // -U copies from the second address to the first
		kind = strings.ToLower(kind)
		switch {
		case kind == "exec" || kind == "system" || kind == "shell":
			c.RunHelper(address.With(target))
		case strings.HasPrefix(kind, "unix"):
			c.ReadIfPath(address.With(target))
		case strings.HasPrefix(kind, "tcp") || strings.HasPrefix(kind, "udp") || kind == "openssl":
			Send(c, []effect.Word{address.With(target)}, files([]effect.Word{c.StdinName()}))
		case !program.HasField("open gopen file create creat", kind):
		case isSource && !strings.HasPrefix(kind, "creat"):
			c.Read(address.With(target))
		default:
			c.Write(address.With(target), c.UnknownContent())
		}
	}
}
