from chalkstep.hosts.command_line.main import main

main()
