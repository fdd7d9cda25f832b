<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>bundle</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>${project.basedir}/../bin/warpsweep</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/bundle/warpsweep.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${project.basedir}/../LICENSE</source>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${licenses.directory}</directory>
      <outputDirectory>licenses</outputDirectory>
    </fileSet>
    <fileSet>
      <!-- The launcher sweeps these to learn which classes to archive. -->
      <directory>${project.basedir}/../traces/h100/transpose-tiled</directory>
      <outputDirectory>traces/h100/transpose-tiled</outputDirectory>
    </fileSet>
  </fileSets>
</assembly>
