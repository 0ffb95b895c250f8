from mastic.launcher import main

main()
