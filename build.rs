//! Trims the dynamic loader's work, which is a third of an ordinary call on Linux.
//! It stands here because `cargo install` reads no `.cargo/config.toml` of ours.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "linux"
        && setting("ENV") == "gnu"
        && !setting("FEATURE").contains("crt-static")
    {
        // A fixed address saves 20,000 relocations. The stack, heap and libc stay at random ones.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside, libgcc_s is not loaded.
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
}
