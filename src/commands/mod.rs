//! One module per subcommand, each with its `Args` and its `run`.

pub mod add;
pub mod doctor;
pub mod gate;
pub mod generate;
pub mod hook;
pub mod hooks;
pub mod init;
pub mod install;
pub mod inventory;
pub mod log;
pub mod off;
pub mod on;
pub mod probe;
pub mod reach;
mod registering;
pub mod run;
pub mod test;
pub mod trust;
pub mod r#try;
pub mod uninstall;
