from ufkit._command import main

main()
