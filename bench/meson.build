benchmark_sources = files(
  'BankAccounts.java',
  'BinaryTrees.java',
  'Checksums.java',
  'DynamicProgramming.java',
  'Exceptions.java',
  'ExpressionTrees.java',
  'LogLines.java',
  'Matrices.java',
  'NBody.java',
  'NumberTheory.java',
  'OrderStreams.java',
  'RayTracer.java',
  'Recursion.java',
  'ShortestPaths.java',
  'Sorting.java',
  'StackMachine.java',
  'WordCount.java',
  'growth/LiveHeap.java',
  'growth/ManyThreads.java',
  'growth/SharedMaps.java',
  'growth/SharedTrees.java',
  'growth/SharedWork.java',
  'growth/Stopwatch.java',
  'growth/Tree.java',
  'harness/AreWeFastYet.java',
  'harness/Benchmark.java',
  'harness/Data.java',
  'harness/Kernels.java',
  'harness/Repeated.java',
  'harness/Suite.java',
  'harness/VmName.java',
  'heap/Alive.java',
  'heap/FullHeap.java',
  'heap/GrowingTable.java',
  'heap/JavacHeap.java',
  'heap/JavadocHeap.java',
  'heap/MessageQueue.java',
  'heap/Meter.java',
  'heap/ParkedThreads.java',
  'heap/PersistentSets.java',
  'heap/ReadTable.java',
  'heap/ReplacedTable.java',
  'heap/SmallCollections.java',
  'heap/Table.java',
  'heap/TimeToStop.java',
  'heap/UncontendedLock.java',
  'heap/XmlHeap.java',
  'startup/Hello.java',
  'startup/HelloLambda.java',
)

asm = get_option('jars') / 'asm.jar'
if import('fs').exists(asm)
  benchmark_sources += files('growth/LoadedClasses.java', 'growth/MethodLength.java', 'growth/Operators.java')
endif

# A section with a folder of its own adds its files to benchmark_sources.
foreach section : ['library', 'loops', 'vectors']
  if import('fs').is_dir(section)
    subdir(section)
  endif
endforeach

benchmark_classes = custom_target(
  input: benchmark_sources,
  output: 'classes',
  command: [javac, '-g', '-cp', asm, '--add-modules=jdk.incubator.vector', '-nowarn', '-XDignore.symbol.file',
            '-d', '@OUTPUT@', '@INPUT@'],
  build_by_default: true,
)
