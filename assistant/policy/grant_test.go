package policy_test

import (
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

type (
	host   = pluginsdk.HostAccess
	secret = pluginsdk.SecretAccess
	folder = pluginsdk.FolderAccess
)

const suggested, elsewhere = "https://erp.invalid", "https://elsewhere.invalid"

func request() policy.Request {
	return policy.Request{ID: "com.example.shop", Signer: "key", Access: pluginsdk.Access{
		Hosts:   map[string]host{"erp": {Origin: suggested, ReadMethods: []string{"POST"}}, "mes": {Origin: "https://mes.invalid"}},
		Secrets: map[string]secret{"key": {Host: "erp"}},
		Folders: map[string]folder{"in": {}, "out": {Write: true}},
	}}
}

func granted() policy.Grant {
	grant := policy.Grant{}.Propose(request())
	grant.Folders = map[string]string{"in": "/in", "out": "/out"}
	return grant
}

func TestWhatAGrantSurvives(t *testing.T) {
	for _, c := range []struct {
		edit        func(*policy.Request)
		lacks       string
		losesSecret bool
	}{
		{edit: func(r *policy.Request) {
			r.Access.Hosts["erp"] = host{Why: "Other words.", ReadMethods: []string{"GET"}}
		}},
		{edit: func(r *policy.Request) { r.Access.Folders["out"] = folder{} }},
		{edit: func(r *policy.Request) { r.Access = pluginsdk.Access{} }, losesSecret: true},
		{edit: func(r *policy.Request) { r.Access.Hosts["new"] = host{} }, lacks: "the host new"},
		{edit: func(r *policy.Request) { r.Access.Hosts["mes"] = host{ReadMethods: []string{"POST"}} }, lacks: "POST from read tools to the host mes"},
		{edit: func(r *policy.Request) { r.Access.Hosts["erp"] = host{Origin: elsewhere} }, lacks: elsewhere + " as the host erp", losesSecret: true},
		{edit: func(r *policy.Request) { r.Access.Secrets["key"] = secret{Host: "mes"} }, lacks: "the secret key for the host mes", losesSecret: true},
		{edit: func(r *policy.Request) { r.Access.Secrets["new"] = secret{Host: "erp"} }, lacks: "the secret new for the host erp"},
		{edit: func(r *policy.Request) { r.Access.Folders["in"] = folder{Write: true} }, lacks: "writing to the folder in"},
		{edit: func(r *policy.Request) { r.Access.Folders["new"] = folder{} }, lacks: "the folder new"},
		{edit: func(r *policy.Request) { r.Access.Storage = &pluginsdk.StorageAccess{} }, lacks: "storage"},
		{edit: func(r *policy.Request) { r.Signer = "" }, lacks: "the access that was granted to another signer", losesSecret: true},
	} {
		next, grant := request(), granted()
		c.edit(&next)
		if got := strings.Join(grant.Lacks(next), "; "); got != c.lacks {
			t.Errorf("the grant lacks %q, want %q", got, c.lacks)
		}
		if grant.KeepsSecret("key", grant.Propose(next)) == c.losesSecret {
			t.Errorf("with %q, want losing the secret to be %v", c.lacks, c.losesSecret)
		}
		if next.Digest() == request().Digest() {
			t.Errorf("with %q, the digest is the same", c.lacks)
		}
	}
}

func TestAnOriginThatThePersonChoseStays(t *testing.T) {
	chosen := granted()
	chosen.Hosts["erp"] = policy.Host{Origin: "https://own.invalid", Private: true}
	next := request()
	next.Access.Hosts["erp"] = host{Origin: elsewhere}
	if proposed := chosen.Propose(next); proposed.Hosts["erp"] != chosen.Hosts["erp"] || !chosen.KeepsSecret("key", proposed) || !granted().KeepsSecret("key", chosen) {
		t.Errorf("proposed %+v, or lost the secret", proposed.Hosts)
	}
}

func TestASuggestedPrivateAddressIsNotProposed(t *testing.T) {
	for _, origin := range []string{"http://127.0.0.1:8080", "http://LOCALHOST", "http://0x7f.1", "https://10.0.0.1", "http://100.64.0.1", "http://[::1]", "http://[::ffff:192.168.0.1]", "http://[fd00::1]"} {
		next := request()
		next.Access.Hosts["erp"] = host{Origin: origin}
		earlier := granted()
		earlier.Hosts["erp"] = policy.Host{Origin: suggested, Private: true}
		for _, grant := range []policy.Grant{{}, earlier} {
			if proposed := grant.Propose(next).Hosts["erp"]; proposed != (policy.Host{}) {
				t.Errorf("for %s, proposed %+v", origin, proposed)
			}
		}
	}
}
