<?xml version="1.0" encoding="UTF-8"?>
<!-- The steps of packaging that the Shade plugin cannot do. pom.xml calls them. -->
<project name="artifacts">
  <property name="target" location="${project.build.directory}"/>
  <property name="classes" location="${project.build.outputDirectory}"/>
  <!-- Offline, Maven skips the plugin that writes it. The jars then have no list of licences. -->
  <available property="has.bom" file="${target}/sluice.cdx.xml"/>

  <target name="licences" if="has.bom">
    <!-- What is optional for the plain artifact is part of the server, and scanners may pass over optional parts. -->
    <replaceregexp match="(scope\W+)optional" replace="\1required" flags="g" encoding="UTF-8">
      <fileset dir="${target}" includes="sluice.cdx.*"/>
    </replaceregexp>
    <xslt in="${target}/sluice.cdx.xml" style="src/build/third-party.xsl" force="true" out="${target}/THIRD-PARTY.md"/>
    <xslt in="${target}/sluice.cdx.xml" style="src/build/third-party.xsl" force="true" out="${target}/shaded/THIRD-PARTY.md">
      <param name="only" expression=" vertx-core vertx-core-logging io.netty jackson-core lz4-java zstd-jni "/>
      <param name="except" expression="epoll"/>
    </xslt>
  </target>

  <target name="classifiers" depends="shaded, all"/>

  <target name="shaded">
    <mkdir dir="${target}/shaded"/>
    <zip destfile="${target}/shaded/zstd.jar" compress="false">
      <fileset dir="${classes}" includes="io/sluice/wire/batch/JniZstdCodec.class"/>
      <zipfileset src="${com.github.luben:zstd-jni:jar}" excludes="module-info.class"/>
    </zip>
    <jar destfile="${target}/sluice-${project.version}-shaded.jar" update="true">
      <!-- These use the application's Jackson. The Shade plugin cannot leave the references of some classes alone. -->
      <fileset dir="${classes}" includes="io/sluice/client/jackson/"/>
      <zipfileset dir="${target}/shaded" includes="zstd.jar" prefix="META-INF/sluice"/>
      <zipfileset dir="${target}/shaded" includes="THIRD-PARTY.md" prefix="META-INF"/>
    </jar>
  </target>

  <!-- SluiceNode, and the server's jar for it to load. It has no client, so it cannot hide the application's. -->
  <target name="all">
    <jar destfile="${target}/sluice-${project.version}-all.jar" compress="false">
      <fileset dir="${classes}">
        <include name="io/sluice/isolation/"/>
        <include name="io/sluice/node/*.class"/>
        <include name="io/sluice/node/internal/EmbeddedNode.class"/>
        <include name="io/sluice/node/internal/EmbeddedNode$Starter.class"/>
        <include name="io/sluice/node/internal/MissingLibrary.class"/>
      </fileset>
      <zipfileset dir="${target}" includes="sluice.jar" prefix="META-INF/sluice"/>
      <zipfileset dir="${target}" includes="THIRD-PARTY.md" prefix="META-INF"/>
    </jar>
  </target>
</project>
