(module
  (import "env" "grown" (func $grown))
  (memory (export "memory") (export "again") 1 2000)
  (data (i32.const 8) "hello")
  (func (export "load") (param i32) (result i32) (i32.load8_u (local.get 0)))
  (func (export "store") (param i32 i32) (i32.store8 (local.get 0) (local.get 1)))
  (func (export "grow") (param i32) (result i32) (memory.grow (local.get 0)))
  (func (export "loadAfterCall") (param i32) (result i32) (drop (i32.load (i32.const 0))) (call $grown) (i32.load8_u (local.get 0))))
