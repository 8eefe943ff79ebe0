<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns the CycloneDX bill of materials into a table of libraries and their licences. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:bom="http://cyclonedx.org/schema/bom/1.6">
  <xsl:output method="text" encoding="UTF-8"/>

  <!-- For a jar that holds only some of them: their groups and names, with a space on both sides of each. -->
  <xsl:param name="only" select="''"/>
  <!-- A word in the names of those to leave out even so. -->
  <xsl:param name="except" select="''"/>

  <xsl:template match="/">
    <xsl:text># Third-party libraries

Each licence is the one that the library's POM declares. Where there are several, the library says how they combine.
Some libraries hold copies of others, and name those in their own licence and notice files.

| Library | Version | Licence |
|---|---|---|
</xsl:text>
    <xsl:for-each select="bom:bom/bom:components/bom:component[not($only)
        or contains($only, concat(' ', bom:group, ' ')) or contains($only, concat(' ', bom:name, ' '))]
        [not($except and contains(bom:name, $except))]">
      <xsl:sort select="concat(bom:group, ':', bom:name)"/>
      <xsl:value-of select="concat('| ', bom:group, ':', bom:name, ' | ', bom:version, ' | ')"/>
      <xsl:for-each select="bom:licenses/bom:license/bom:id | bom:licenses/bom:license/bom:name | bom:licenses/bom:expression">
        <xsl:if test="position() > 1">, </xsl:if>
        <xsl:value-of select="normalize-space()"/>
      </xsl:for-each>
      <xsl:text> |&#10;</xsl:text>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
