"""From the core IR to LLVM's assembly language. Nothing here needs LLVM itself."""
