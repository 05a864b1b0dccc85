package boltstore

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"
	"pgregory.net/rapid"

	"github.com/pluginhost/pluginhost/workerhost"
)

const writerVariable = "BOLTSTORE_TEST_WRITER"

// As a writer, the test binary stores one key after another, and prints each that has returned.
func TestMain(m *testing.M) {
	for i := 0; os.Getenv(writerVariable) != ""; i++ {
		if err := New(os.Getenv(writerVariable)).Set(context.Background(), "com.a", fmt.Sprint(os.Args[1], i), "value"); err != nil {
			panic(err)
		}
		fmt.Println(fmt.Sprint(os.Args[1], i))
	}
	os.Exit(m.Run())
}

func TestWritesThatReturnedSurviveAKill(t *testing.T) {
	dir := t.TempDir()
	var writers []*exec.Cmd
	var outputs []*bufio.Scanner
	for _, name := range []string{"a", "b"} {
		writer := exec.CommandContext(t.Context(), os.Args[0], name)
		writer.Env, writer.Stderr = []string{writerVariable + "=" + dir}, os.Stderr
		output, err := writer.StdoutPipe()
		if err = errors.Join(err, writer.Start()); err != nil {
			t.Fatal(err)
		}
		writers, outputs = append(writers, writer), append(outputs, bufio.NewScanner(output))
	}
	var written []string
	for i, writer := range writers {
		for lines := 1; outputs[i].Scan(); lines++ {
			if written = append(written, outputs[i].Text()); lines == 10 {
				_ = writer.Process.Kill()
			}
		}
		_ = writer.Wait()
	}
	keys, err := New(dir).Keys(t.Context(), "com.a")
	if err != nil || len(written) < 20 || slices.ContainsFunc(written, func(key string) bool { return !slices.Contains(keys, key) }) {
		t.Fatalf("wrote %q, and found %q, %v", written, keys, err)
	}
}

func TestStoreActsAsAMap(t *testing.T) {
	store, ctx, runs := New(t.TempDir()), t.Context(), 0
	rapid.Check(t, func(t *rapid.T) {
		runs++
		id, model := "com.p"+strconv.Itoa(runs), map[string]string{}
		for _, step := range rapid.SliceOfN(rapid.IntRange(0, 11), 0, 4).Draw(t, "steps") {
			key, value := "k"+strings.Repeat("k", step%3), strings.Repeat("v", step/3)
			err := store.Set(ctx, id, key, value)
			if model[key] = value; step/3 == 3 {
				delete(model, key)
				err = store.Delete(ctx, id, key)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		for _, key := range []string{"k", "kk", "kkk"} {
			want, wantFound := model[key]
			if got, found, err := store.Get(ctx, id, key); got != want || found != wantFound || err != nil {
				t.Fatalf("%s: got %q, %v, %v", key, got, found, err)
			}
		}
		if keys, err := store.Keys(ctx, id); err != nil || !slices.Equal(keys, slices.Sorted(maps.Keys(model))) {
			t.Fatalf("got the keys %q, %v", keys, err)
		}
	})
}

func TestQuotaCountsWhatIsStoredNow(t *testing.T) {
	store, ctx := New(t.TempDir()), t.Context()
	full := strings.Repeat("x", workerhost.StorageQuota-1)
	if err := errors.Join(store.Set(ctx, "com.a", "k", full), store.Set(ctx, "com.a", "k", full), store.Set(ctx, "com.b", "k", "v")); err != nil {
		t.Fatal(err)
	}
	if err := store.Set(ctx, "com.a", "j", ""); !errors.Is(err, workerhost.ErrQuotaExceeded) {
		t.Fatalf("got %v", err)
	}
	if err := errors.Join(store.Set(ctx, "com.a", "k", full[1:]), store.Set(ctx, "com.a", "j", "")); err != nil {
		t.Fatal(err)
	}
	if store.Drop(ctx, "../com.a") == nil {
		t.Error("an id that is a path was accepted")
	}
}

func TestDamagedFileIsAnError(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	store, path := New(dir), filepath.Join(dir, "com.a.db")
	for i := range 8 {
		if err := store.Set(ctx, "com.a", strconv.Itoa(i), strings.Repeat("x", 20000)); err != nil {
			t.Fatal(err)
		}
	}
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{100, 3 * os.Getpagesize(), 9 * os.Getpagesize()} {
		if err := os.WriteFile(path, whole[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		setErr := store.Set(ctx, "com.a", "7", "v")
		_, _, getErr := store.Get(ctx, "com.a", "7")
		for _, err := range []error{setErr, getErr} {
			if err == nil || !strings.Contains(err.Error(), path) {
				t.Errorf("cut to %d bytes: got %v", size, err)
			}
		}
	}
	if err := errors.Join(os.WriteFile(path, whole, 0o600), store.Set(ctx, "com.a", "7", "v")); err != nil {
		t.Errorf("after restoring the file: %v", err)
	}
}

func TestAWriteThatWaitsForTheLockEndsWithItsCall(t *testing.T) {
	dir := t.TempDir()
	store := New(dir)
	if err := store.Set(t.Context(), "a.b", "k", "old"); err != nil {
		t.Fatal(err)
	}
	other, err := bbolt.Open(filepath.Join(dir, "a.b.db"), 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := store.Set(ctx, "a.b", "k", "new"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
