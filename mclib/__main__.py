from mclib.cli import main

main()
