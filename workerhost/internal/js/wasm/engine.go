package wasm

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/wasm/format"
)

// wazero's exception handling is left out, because there a catch_all never sees what JavaScript throws.
const features = api.CoreFeaturesV2 | experimental.CoreFeaturesTailCall | experimental.CoreFeaturesExtendedConst

// No context ends a call: the checks for that make loops up to 3.6 times slower. The host kills a worker that overruns.
var background = context.Background()

// engine is wazero, set up for one realm.
type engine struct {
	config wazero.RuntimeConfig
	// compiler numbers the function types, so all modules that may be linked go through it.
	compiler wazero.Runtime
	cache    *codeCache
}

// module is a WebAssembly.Module.
type module struct {
	*format.Module
	code wazero.CompiledModule
}

func newEngine(store realm.Machine) (e *engine, err error) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return nil, errors.New("WebAssembly needs an x86-64 or ARM64 processor")
	}
	defer func() {
		if fault := recover(); fault != nil {
			e, err = nil, fmt.Errorf("%w: %v", errInternals, fault)
		}
	}()
	e = &engine{cache: &codeCache{store: store}}
	e.config = wazero.NewRuntimeConfigCompiler().WithCoreFeatures(features).WithDebugInfoEnabled(false).
		WithCompilationCache(compilationCacheOver(e.cache))
	e.compiler = wazero.NewRuntimeWithConfig(background, e.config)
	return e, e.checkInternals()
}

func (e *engine) compile(binary []byte) (*module, error) {
	outline, linkable, err := format.Decode(binary)
	if err != nil {
		return nil, err
	}
	use := skipCache
	if len(linkable) >= smallestCached {
		use = readCache
	}
	code, err := e.translate(linkable, use)
	if err != nil && e.cache.hit {
		code, err = e.translate(linkable, replaceCache)
	}
	if err != nil {
		return nil, err
	}
	compiled := &module{outline, code}
	runtime.AddCleanup(compiled, func(code wazero.CompiledModule) { _ = code.Close(background) }, code)
	return compiled, nil
}

func (e *engine) valid(binary []byte) bool {
	_, linkable, err := format.Decode(binary)
	if err != nil {
		return false
	}
	code, err := e.translate(linkable, stopAtCache)
	if err == nil { // it was compiled before
		_ = code.Close(background)
	}
	return err == nil || errors.Is(err, errStopped)
}

// translate validates a binary, and turns it into machine code.
func (e *engine) translate(binary []byte, use cacheUse) (code wazero.CompiledModule, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			code, err = nil, fmt.Errorf("the compiler failed on this module: %v", fault)
		}
	}()
	e.cache.use, e.cache.hit = use, false
	code, err = e.compiler.CompileModule(background, binary)
	return code, namingFeature(err, binary)
}

// namingFeature explains the instructions that wazero knows only by number, or takes for others.
func namingFeature(err error, binary []byte) error {
	if err == nil {
		return nil
	}
	said := func(phrase string) bool { return strings.Contains(err.Error(), phrase) }
	switch {
	case said("exception-handling"), said("invalid instruction 0x6"):
		return format.Unsupported(format.Exceptions)
	case said("threads"):
		return format.Unsupported(format.Threads)
	case said("invalid instruction 0xfb"):
		return format.Unsupported(format.GC)
	case said("invalid function") && format.MayUseRelaxedSIMD(binary):
		return fmt.Errorf("%w; most likely %w", err, format.Unsupported("relaxed SIMD"))
	}
	return err
}

// instantiate puts the instance in a runtime of its own, which nothing keeps. A shared one would hold on
// to every instance until it is closed, and JavaScript never says when that may be.
func (e *engine) instantiate(ctx context.Context, code wazero.CompiledModule) (internals, error) {
	own := wazero.NewRuntimeWithConfig(ctx, e.config)
	instance, err := own.InstantiateModule(ctx, code, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return internals{}, err
	}
	return internalsOf(instance), nil
}

// instantiateOnce is for code that is needed for one instance.
func (e *engine) instantiateOnce(ctx context.Context, code wazero.CompiledModule) (internals, error) {
	defer func() { _ = code.Close(ctx) }() // the instance keeps what it needs
	return e.instantiate(ctx, code)
}

func (e *engine) instantiateBinary(ctx context.Context, binary []byte) (internals, error) {
	code, err := e.translate(binary, skipCache)
	if err != nil {
		return internals{}, err
	}
	return e.instantiateOnce(ctx, code)
}
