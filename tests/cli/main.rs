//! Tests of the real program, each in a throw-away home and project. One module per command.

mod add;
mod agents;
mod docs;
mod doctor;
mod faults;
mod gate;
mod hook;
mod hooks;
mod init;
mod install;
mod inventory;
mod killing;
mod log;
mod packs;
mod probe;
mod reach;
mod rules;
mod run;
mod running;
mod shell;
mod support;
mod test;
mod trial;
