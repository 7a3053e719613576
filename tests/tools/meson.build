test_agent = shared_library('probe', 'probe.c', c_args: unused_parameters, dependencies: jni)
