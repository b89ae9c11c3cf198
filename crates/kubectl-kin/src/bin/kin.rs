fn main() -> std::process::ExitCode {
    kubectl_kin::main()
}
