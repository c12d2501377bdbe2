//! The packs, scenarios, templates and the workbench's page are embedded in the binary, so a change to them must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=src/workbench/page");
}
