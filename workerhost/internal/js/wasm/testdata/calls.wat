(module
  (import "./imports.js" "started" (func $started))
  (import "./imports.js" "back" (func $back (param i32) (result i32)))
  (import "./imports.js" "pair" (func $pair (param i64 f32) (result i64 f64)))
  (export "back" (func $back))
  (func (export "through") (param i32) (result i32) (i32.add (call $back (local.get 0)) (local.get 0)))
  (func (export "pair") (result i64 f64) (call $pair (i64.const -5) (f32.const 0.1)))
  (start $started))
