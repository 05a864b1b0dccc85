package addon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/workerhost/addon/internal/process"
)

func TestRequests(t *testing.T) {
	r, a := openLab(t, Config{StateDir: t.TempDir()})
	partner := keyring.Key{7}
	check(t, r.keys.Trust("kari", partner))
	own, err := r.keys.Own()
	check(t, err)
	state := filepath.Join(r.config.StateDir, "addons", "lab")
	expect := func(answer Answer, err error) func(string, ...any) {
		return func(format string, args ...any) {
			t.Helper()
			want := `{"aamio_addon":2,` + fmt.Sprintf(format, args...) + `,"deadline_seconds":30,"aamio":{"version":"1.2.3","runtime":"command"}}`
			if string(answer.Result) != want {
				t.Errorf("got  %s, %v\nwant %s", answer.Result, err, want)
			}
		}
	}
	expect(r.RunCommand(t.Context(), a, "echo", map[string]string{"word": "é", "partner": "kari"}))(
		`"kind":"command","name":"echo","arguments":{"dry_run":null,"partner":"kari","site":null,"word":"é"},`+
			`"subject":{"key":%q,"subject_source":"partner","partner":"kari","signature_checked_locally":null},"own_key":%q,"state_dir":%q`,
		partner, keyring.Public(own), state)
	expect(r.RunCommand(t.Context(), a, "stateless", nil))(
		`"kind":"command","name":"stateless","arguments":{},"subject":null,"own_key":null,"state_dir":null`)
	expect(r.CallTool(t.Context(), a, a.Manifest.Tools[0], []byte(`{"count": 12345678901234567890, "x": 1.50}`)))(
		`"kind":"tool","name":"echo","arguments":{"count":12345678901234567890,"x":1.50},"subject":null,"own_key":null,"state_dir":%q`, state)
	if info, err := os.Stat(state); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("state directory: %v, %v", info, err)
	}
}

func TestRefusalsStartNothing(t *testing.T) {
	r, a := openLab(t, Config{})
	host := func(command, host string) string {
		answer, err := r.RunCommand(t.Context(), a, command, map[string]string{"host": host})
		check(t, err)
		return string(answer.Result)
	}
	if got := host("allow", "Example.ORG."); got != `{"hosts":["example.org"]}` {
		t.Errorf("allow: %s", got)
	}
	for arguments, reason := range map[string]string{
		`{"undeclared":1}`:                          InvalidArguments,
		`{"site":"www.example.org"}`:                "host_not_allowed",
		`{"site":"example.org@other.test"}`:         "host_not_allowed",
		`{"site":["example.org"]}`:                  "host_not_allowed",
		`{"site":""}`:                               "host_not_allowed",
		`{"site":"example.org","site":"other.org"}`: InvalidArguments,
	} {
		_, err := r.CallTool(t.Context(), a, a.Manifest.Tools[0], []byte(arguments))
		wantReason(t, err, reason, "")
	}
	aboutSomeone := a.Manifest.Tools[0]
	aboutSomeone.Subject.Partner, aboutSomeone.Subject.Message = "who", "message"
	for arguments, reason := range map[string]string{
		`{"who":"nobody"}`:               "invalid_partner",
		`{"who":1}`:                      "invalid_partner",
		`{"message":"abc"}`:              "source_unavailable",
		`{}`:                             "choose_subject",
		`{"who":null}`:                   "choose_subject",
		`{"who":"kari","message":"abc"}`: "choose_subject",
	} {
		_, err := r.CallTool(t.Context(), a, aboutSomeone, []byte(arguments))
		wantReason(t, err, reason, "")
	}
	needy := a.Manifest.Tools[0]
	needy.Needs = []string{"own_key", "media"}
	_, err := r.CallTool(t.Context(), a, needy, []byte(`{}`))
	wantReason(t, err, "need_unavailable", `the tool echo needs "media"`)
	_, err = r.RunCommand(t.Context(), a, "echo", nil)
	wantReason(t, err, InvalidArguments, "word is required")
	_, err = r.RunCommand(t.Context(), a, "allow", map[string]string{"host": "https://example.org"})
	wantReason(t, err, "invalid_host", "no scheme")
	if starts := len(r.usageOf(a.Dir).starts); starts != 1 {
		t.Errorf("%d starts, and only the probe was due", starts)
	}

	values := map[string]string{"word": "", "site": "EXAMPLE.org"}
	answer, err := r.RunCommand(t.Context(), a, "echo", values)
	if !strings.Contains(string(answer.Result), `"site":"example.org"`) {
		t.Errorf("a command's host: %s, %v", answer.Result, err)
	}
	answer, err = r.CallTool(t.Context(), a, a.Manifest.Tools[0], []byte(`{"x": {"site": 1.50}, "\u0073ite" : "Example.ORG." , "count": 1e2}`))
	if !strings.Contains(string(answer.Result), `{"x":{"site":1.50},"site":"example.org","count":1e2}`) {
		t.Errorf("a tool's host: %s, %v", answer.Result, err)
	}
	if got := host("forget", "example.org") + host("list", ""); got != `{"hosts":[]}{"hosts":[]}` {
		t.Errorf("forget and list: %s", got)
	}
	_, err = r.RunCommand(t.Context(), a, "echo", values)
	wantReason(t, err, "host_not_allowed", "sidecar addon lab allow example.org")
}

func TestUndeclaredArguments(t *testing.T) {
	for schema, refusal := range map[string]string{
		`{"type":"object"}`:                                         "It takes no arguments",
		`{"properties":{"a":{},"c":{}}}`:                            `no argument "b". It takes a, c`,
		`{"properties":{"a":{}},"allOf":[{"required":["a"]}]}`:      `no argument "b"`,
		`{"properties":{"a":{}},"allOf":[{"properties":{"b":{}}}]}`: "",
		`{"additionalProperties":true}`:                             "",
		`{}`:                                                        "",
	} {
		err := Tool{InputSchema: []byte(schema)}.checkNames(map[string]jsontext.Value{"a": nil, "b": nil})
		if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v, want %q", schema, err, refusal)
		}
	}
}

func TestAnswers(t *testing.T) {
	r, a := openLab(t, Config{})
	for text, want := range map[string]Answer{
		`echo '{"result": [1.0, 1e400]}'`:                     {Result: []byte(`[1.0,1e400]`)},
		`echo '{"result":null}'; exit 3`:                      {Result: []byte(`null`), ExitCode: 3, IsError: true},
		`echo '{"result":1,"exit_code":0}'; exit 3`:           {Result: []byte(`1`)},
		`echo '{"result":1,"exit_code":4,"is_error":false}'`:  {Result: []byte(`1`), ExitCode: 4},
		`echo '{"result":1,"is_error":true}'`:                 {Result: []byte(`1`), IsError: true},
		`echo '{"result":1,"raw":"AP8K"}'`:                    {Result: []byte(`null`), Raw: []byte("\x00\xff\n")},
		`echo '{}'`:                                           {Result: []byte(`null`)},
		`echo '{"exit_code":3}'`:                              {Result: []byte(`null`), ExitCode: 3, IsError: true},
		`echo '{"raw":""}'`:                                   {Result: []byte(`null`), Raw: []byte{}},
		`echo own >&2; echo '{"result":1,"stderr":"said"}'`:   {Result: []byte(`1`), Stderr: "own\nsaid\n"},
		`printf '\357\273\277{"result":"\\udc80"}\r\n'`:       {Result: []byte("\"\uFFFD\"")},
		`echo '{"result":1}'; kill -9 $$`:                     {Result: []byte(`1`), ExitCode: 137, IsError: true},
		`printf '{"result":1}%999988s'; printf '%65536s' >&2`: {Result: []byte(`1`), Stderr: strings.Repeat(" ", maxStderr)},
	} {
		got, err := script(t, r, a, text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestFailures(t *testing.T) {
	r, a := openLab(t, Config{})
	for text, cause := range map[string]string{
		`exit 7`:                              "printed no answer, and exited with status 7",
		`echo hello`:                          "something other than one JSON object",
		`echo '[1]'`:                          "something other than one JSON object",
		`echo '{"result":1}{"result":2}'`:     "something other than one JSON object",
		`echo null`:                           "something other than one JSON object",
		`echo '{"raw":"!"}'`:                  "not base64",
		`echo '{"result":1,"exit_code":256}'`: "exit_code has the wrong type or range",
		`printf '{"result":1}%999989s'`:       "more than 1000000 bytes",
		`yes`:                                 "more than 1000000 bytes",
		`echo '{"result":1}'; yes >&2`:        "more than 65536 bytes",
	} {
		_, err := script(t, r, a, text)
		wantReason(t, err, Failed, cause)
		if answer, _ := AnswerFor(err); answer.ExitCode != 5 || !strings.HasPrefix(string(answer.Result), `{"status":"unreachable","reason":"addon_failed","fix":`) {
			t.Errorf("%s: exit status %d with %s", text, answer.ExitCode, answer.Result)
		}
	}
	replace(t, filepath.Join(a.Dir, manifestFile), `"hosts"`, `"deadline_seconds": 1, "hosts"`)
	_, err := script(t, r, enable(t, r, "lab"), "sleep 60")
	wantReason(t, err, Timeout, "deadline of 1 s")
}

func TestEnvironmentAndTemporaryFiles(t *testing.T) {
	r, a := openLab(t, Config{})
	for _, name := range []string{"SIDECAR_API_KEY", "SECRET", "NODE_OPTIONS", "PYTHONPATH", "https_proxy", "TZ"} {
		t.Setenv(name, "x")
	}
	answer, err := script(t, r, a, `mkdir $TMPDIR/d; touch $TMPDIR/d/f; chmod 500 $TMPDIR/d; ls -ld $TMPDIR >&2; env >&2; echo "{\"result\":\"$TMPDIR\"}"`)
	check(t, err)
	lines := strings.Split(answer.Stderr, "\n")
	working, _ := os.Getwd()
	for variable, want := range map[string]bool{
		"AAMIO_ADDON=2": true, "https_proxy=x": true, "TZ=x": true, "PWD=" + working: true,
		"SIDECAR_API_KEY=x": false, "SECRET=x": false, "NODE_OPTIONS=x": false, "PYTHONPATH=x": false,
	} {
		if slices.Contains(lines, variable) != want {
			t.Errorf("%s passed: %v", variable, !want)
		}
	}
	if _, err := os.Stat(strings.Trim(string(answer.Result), `"`)); !os.IsNotExist(err) || !strings.HasPrefix(lines[0], "drwx------") {
		t.Errorf("the temporary directory %s must be private and then removed: %v", lines[0], err)
	}
}

func TestTwoCallsAtOnce(t *testing.T) {
	r, a := openLab(t, Config{})
	started := t.TempDir()
	t.Setenv("LAB_SCRIPT", "touch "+started+"/$$; sleep 60")
	var calls sync.WaitGroup
	for range DefaultMaxRunning {
		calls.Go(func() {
			if _, err := r.RunCommand(context.Background(), a, "script", nil); !errors.Is(err, context.Canceled) {
				t.Errorf("a call that Close ended: %v", err)
			}
		})
	}
	eventually(t, "both run", func() bool {
		entries, _ := os.ReadDir(started)
		return len(entries) == DefaultMaxRunning
	})
	_, err := r.RunCommand(t.Context(), a, "stateless", nil)
	wantReason(t, err, Busy, "--addon-max-running allows: 2")
	r.Close()
	calls.Wait()
}

func TestTwentyStartsAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, a := New(Config{}), &Addon{Name: "a", Dir: "a"}
		start := func(a *Addon) error {
			done, err := r.admit(a)
			if err == nil {
				done()
			}
			return err
		}
		for range 20 {
			check(t, start(a))
			time.Sleep(time.Second)
		}
		wantReason(t, start(a), Rate, "20 times")
		check(t, start(&Addon{Name: "b", Dir: "b"}))
		time.Sleep(40 * time.Second)
		check(t, start(a))
		wantReason(t, start(a), Rate, "20 times")
	})
}

func TestLargeAnswerArrivesWhole(t *testing.T) {
	r, a := openLab(t, Config{StartsPerMinute: 200})
	want := `"` + strings.Repeat(" ", 200_000) + `"`
	for range 100 {
		if answer, err := script(t, r, a, `printf '{"result":"%200000s"}'`); string(answer.Result) != want {
			t.Fatalf("got %d bytes: %v", len(answer.Result), err)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add([]byte(`{"result":{"a":[1,"\ud800"]},"exit_code":3,"is_error":false,"stderr":"x"}`))
	f.Add([]byte(`{"raw":"AP8K"}`))
	f.Fuzz(func(t *testing.T, stdout []byte) {
		answer, err := parseAnswer(process.Output{Stdout: stdout})
		if answer.Result = answer.JSON(); err == nil && !answer.Result.IsValid() {
			t.Errorf("%q gave the result %q", stdout, answer.Result)
		}
	})
}
