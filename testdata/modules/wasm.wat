;; wasm.wasm is built from this: npx -p wabt wat2wasm wasm.wat
(module
  (import "host" "back" (func $back))
  (memory (export "memory") 1)
  (table 0 funcref)
  (func (export "spin") (loop (br 0)))
  (func (export "work") (param $steps i64)
    (loop (br_if 0 (i64.ne (local.tee $steps (i64.sub (local.get $steps) (i64.const 1))) (i64.const 0)))))
  (func $fill (export "fill") (param $pages i32)
    (memory.fill (i32.shl (memory.grow (local.get $pages)) (i32.const 16)) (i32.const 1) (i32.shl (local.get $pages) (i32.const 16))))
  (func (export "hog") (param $pages i32) (loop (call $fill (local.get $pages)) (br 0)))
  (func (export "hogTable") (loop (drop (table.grow 0 (ref.func $fill) (i32.const 100000))) (br 0)))
  (func $recurse (export "recurse") (call $recurse))
  (func (export "back") (call $back)))
