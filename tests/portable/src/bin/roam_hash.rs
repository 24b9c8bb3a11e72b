//! Prints the roam's hash.

fn main() {
    println!("{:016x}", portable::roam_hash());
}
