// Package keys knows the programs that make and use keys.
package keys

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// Programs make and use keys. Using a key is a load, and printing it is a read.
var Programs = []program.Entry{
	{
		Names: "ssh-keygen", Run: runSSHKeygen,
		Options: `-f=text -t=text -b=text -C=prose -N=text -P=text -m=text -E=text -F=text -R=text -s=load -I=text -n=text
			-V=text -Y=text -a=text -O=text -D=text -M=text -r=text -w=text -Z=text -z=text`,
	},
	{Names: "ssh-add", Options: "-t=text -E=text -S=text -H=load -h=text -e=text -s=text", Operands: "load..."},
	{Names: "ssh-keyscan", Options: "-f=read", Operands: "text..."},
	{
		Names: "openssl", Style: program.SingleDash, First: opensslFiles,
		Options: `-in=text -out|-keyout|-sess_out|-writerand=write -config|-extfile=read -passin|-passout|-pass=text -subj=text -addext=text
			-key|-inkey|-signkey|-CA|-CAkey|-CAfile|-CApath|-cert|-certfile|-cert_chain|-untrusted|-sign|-prverify|-kfile|-peerkey=load
			-connect=text -servername=text -days=text -newkey=text -k=text -K=text -iv=text -hmac=text -signature=read`,
		Subs: []program.Entry{
			{Names: "verify", Operands: "load..."},
			{Names: "dgst sha256 sha512 sha1 md5", Options: "-verify=load", Operands: "read..."},
			{Names: "pkeyutl rsautl smime cms", Options: "-sign"},
			{Names: "s_client", Traits: effect.Downloads, Operands: "text..."},
		},
	},
	{
		Names: "gpg|gpg2 gpgv",
		Options: `-o|--output=write -r|--recipient=text -u|--local-user=text --default-key=text --passphrase=text
			--passphrase-file|--keyring|--homedir=load --import:load... -k|-K|--list-keys|--list-secret-keys|--export:text...`,
		First: gpgExport,
	},
	{Names: "age rage", Options: "-o|--output=write -i|--identity=load -R|--recipients-file=load -r|--recipient=text", Operands: "read"},
	{Names: "age-keygen", Options: "-o|--output=write", Operands: "load"},
	{
		Names: "sops", HelperVars: "SOPS_EDITOR EDITOR", Operands: "read",
		Options: `-i|--in-place:read+change --output=write --config=load --input-type=text --output-type=text --extract=text
			-a|--age=text -k|--kms=text -p|--pgp=text --set=text:change`,
		Subs: []program.Entry{
			{Names: "encrypt decrypt rotate", Operands: "read"},
			{Names: "edit set unset updatekeys", Operands: "change"},
			{Names: "exec-env exec-file", Operands: "envfile bash"},
		},
	},
	{Names: "mkcert", Style: program.SingleDash, Options: "-cert-file|-key-file|-p12-file=write -csr=load", Operands: "text..."},
	{Names: "keytool", Style: program.SingleDash, Options: "-keystore|-srckeystore|-file=load -destkeystore=change", Operands: "text..."},
	{Names: "cosign minisign", Options: "--key|-s|--cert|--certificate=load"},
}

func runSSHKeygen(c *program.Call) {
	use := program.RoleWrite
	if c.Has("-l", "-y", "-e", "-i", "-B", "-L", "-F", "-Q", "-Y", "-s") {
		use = program.RoleLoad
	}
	if kind, ok := c.Value("-t"); ok && use == program.RoleWrite && !c.Has("-f") {
		c.Apply(use, kind.With(c.Home+"/.ssh/id_"+strings.ReplaceAll(kind.Text, "-", "_")))
	}
	for file := range c.Values("-f") {
		c.Apply(use, file)
	}
}

// opensslFiles records the input, which is a load if only public parts of it come out.
func opensslFiles(c *program.Call) {
	use := program.RoleRead
	if program.HasField("x509 req crl", c.Operand(0)) || c.Has("-pubout", "-export") || c.Has("-noout") && !c.Has("-text") {
		use = program.RoleLoad
	}
	for _, o := range c.Options {
		if o.Is("-in") {
			c.Apply(use, o.Value)
		} else if name, ok := strings.CutPrefix(o.Value.Text, "file:"); ok {
			c.Apply(program.RoleLoad, o.Value.With(name))
		}
	}
}

func gpgExport(c *program.Call) {
	if c.Has("--export-secret-keys", "--export-secret-key", "--export-secret-subkeys") {
		c.Read(c.Words[0].With(c.Home + "/.gnupg/private-keys-v1.d"))
	}
}
