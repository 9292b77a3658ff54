from rollfor.cli import main

main()
