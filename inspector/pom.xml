<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pgfrag</groupId>
    <artifactId>pgfrag</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>pgfrag-inspector</artifactId>
  <description>Measures: pgstatindex's figures, leaf order, key-order walks, damage.</description>

  <dependencies>
    <dependency>
      <groupId>dev.pgfrag</groupId>
      <artifactId>pgfrag-storage</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pgfrag</groupId>
      <artifactId>pgfrag-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
