import { javaLibrary, type Library, npmLibrary, pythonLibrary } from '../../oracle-checks/libraries';

/** A library, and perhaps a release of it from years before. */
export interface Project {
  name: string;
  releases: Library[];
}

const projectOf = (releases: Library[]): Project => ({
  name: releases[0]?.name ?? '',
  releases: releases.map((each, age) => ({ ...each, name: `clones-${each.name}-${age}` })),
});
const java = (...releases: string[]) => projectOf(releases.map(javaLibrary));
const python = (...releases: string[]) => projectOf(releases.map((release) => pythonLibrary(release, '.')));
const npm = (source: string, ...releases: string[]) =>
  projectOf(releases.map((release) => npmLibrary(release, source)));

/** The detector learns from these. Libraries of helpers abound, since they solve the same tasks again and again. */
export const taughtProjects: Project[] = [
  java('org.apache.commons:commons-lang3:3.14.0', 'commons-lang:commons-lang:2.1'),
  java('commons-io:commons-io:2.15.1', 'commons-io:commons-io:1.4'),
  java('org.codehaus.plexus:plexus-utils:3.5.1'),
  java('cn.hutool:hutool-core:5.8.25', 'cn.hutool:hutool-core:4.1.0'),
  java('com.google.guava:guava:33.0.0-jre', 'com.google.guava:guava:10.0'),
  java('org.springframework:spring-core:6.1.5', 'org.springframework:spring-core:2.5.6'),
  java('org.jodd:jodd-util:6.2.2'),
  java('com.github.javadev:underscore:1.100'),
  java('io.netty:netty-common:4.1.100.Final'),
  java('org.apache.tomcat:tomcat-util:9.0.85'),
  java('org.apache.ant:ant:1.10.14'),
  java('com.jfinal:jfinal:5.1.2'),
  java('org.apache.pdfbox:fontbox:2.0.30'),
  java('org.apache.hadoop:hadoop-common:2.2.0'),
  python('pydash==7.0.7', 'pydash==2.4.2'),
  python('boltons==24.0.0', 'boltons==16.5.1'),
  python('django==4.2.16', 'django==1.8.19'),
  python('more-itertools==10.2.0'),
  python('toolz==0.12.1'),
  python('algorithms==0.1.4'),
  python('networkx==3.2.1', 'networkx==1.11'),
  python('ubelt==1.3.6'),
  python('pygorithm==1.0.4'),
  python('tornado==6.4.1'),
  python('pyramid==2.0.2'),
  python('starlette==0.38.6'),
  python('mpmath==1.3.0'),
  npm('.', 'lodash-es@4.17.21', 'lodash-es@3.10.1'),
  npm('modules', 'underscore@1.13.7'),
  npm('src', 'mout@1.2.4', 'mout@0.5.0'),
  npm('es', 'ramda@0.29.1'),
  npm('src', 'simple-statistics@7.8.8'),
  npm('src', 'd3-array@3.2.4', 'd3-array@1.0.0'),
  npm('src', 'rxjs@7.8.1', 'rxjs@5.5.12'),
  npm('src', 'three@0.160.0', 'three@0.90.0'),
  npm('src', 'zrender@5.6.0'),
  npm('dist', 'es-toolkit@1.26.1'),
  npm('lib', 'express@4.21.1', 'express@3.4.8'),
  npm('src', 'mobx@6.13.5'),
];

/** Nothing is fitted to these but the cut. */
export const leftOutProjects: Project[] = [
  java('org.nutz:nutz:1.r.69.v20220215'),
  java('com.blankj:utilcodex:1.31.1'),
  java('org.eclipse.jetty:jetty-util:9.4.54.v20240208', 'org.eclipse.jetty:jetty-util:7.0.2.v20100331'),
  java('com.cedarsoftware:java-util:2.4.0'),
  java('org.apache.dubbo:dubbo-common:2.7.23'),
  java('org.apache.rocketmq:rocketmq-common:4.9.7'),
  java('com.vip.vjtools:vjkit:1.0.8'),
  python('werkzeug==3.0.4', 'werkzeug==0.11.15'),
  python('jinja2==3.1.4', 'jinja2==2.8'),
  python('funcy==2.0'),
  python('bottle==0.13.2'),
  python('webob==1.8.8'),
  python('cherrypy==18.10.0'),
  python('nltk==3.8.1'),
  python('textdistance==4.6.3'),
  python('python-utils==3.8.2'),
  python('paste==3.10.1'),
  npm('.', 'licia@1.41.1'),
  npm('.', 'xe-utils@3.5.30'),
  npm('src', 'rambda@9.3.0'),
  npm('lib', 'axios@1.7.7', 'axios@0.9.1'),
  npm('src', '@antv/util@3.3.10'),
  npm('src', 'jquery@3.7.1', 'jquery@1.11.0'),
];
